#include "train/torch/network.h"

#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>

#include <algorithm>
#include <unordered_map>

#include "core/watch.h"
#include "crtr/error.h"
#include "model/layer_names.h"
#include "model/window_keys.h"
#include "train/torch/sparse.h"

namespace crtr::torch_backend {
namespace {

constexpr double kBatchNormMomentum = 0.1;

bool is_learned(const Architecture& architecture, const std::string& name) {
  if (name.ends_with(".weight") || name.ends_with("norm.bias") || name == "head.bias") return true;
  // Batch norm cancels a convolution's bias.
  return name.ends_with(".bias") && architecture.encoder != Encoder::conv;
}

/// One row per network input: int32 cells or real values.
at::Tensor input_rows(const Observations& inputs, int planes) {
  const auto rows = static_cast<std::int64_t>(inputs.count() / planes);
  const auto size = static_cast<std::int64_t>(inputs.layout.size() * planes);
  at::Tensor tensor = at::empty({rows, size}, inputs.layout.categorical() ? at::kInt : at::kFloat);
  if (inputs.layout.categorical()) {
    std::ranges::copy(inputs.cells, tensor.data_ptr<int>());
  } else {
    std::ranges::copy(inputs.values, tensor.data_ptr<float>());
  }
  return tensor;
}

/// Puts each window of the inputs in `windows` once, and for each input their numbers in `uses`.
void find_distinct_windows(const Architecture& network, const Observations& inputs, Bags& windows,
                           Bags& uses) {
  WindowKeys finder;
  std::unordered_map<std::uint64_t, std::uint32_t> numbers;
  std::vector<std::uint32_t> own;
  const std::size_t size = inputs.layout.size();
  for (std::size_t input = 0; input < inputs.count(); ++input) {
    const auto cells = std::span(inputs.cells).subspan(input * size, size);
    own.clear();
    for (const auto [key, place] : finder.of(cells, network, inputs.layout)) {
      const auto [entry, fresh] = numbers.try_emplace(key, windows.count());
      if (fresh) windows.add_window(cells, network, inputs.layout, place);
      own.push_back(entry->second);
    }
    std::ranges::sort(own);
    uses.add(own);
  }
}

void find_distinct_terms(const Terms& terms, Bags& distinct, Bags& uses) {
  for (std::size_t term = 0; term < terms.distinct(); ++term) distinct.add_term(terms.cells(term));
  std::vector<std::uint32_t> own;
  for (std::size_t input = 0; input < terms.count(); ++input) {
    own.assign(terms[input].begin(), terms[input].end());
    std::ranges::sort(own);
    uses.add(own);
  }
}

}  // namespace

at::Device torch_device(Device device, int gpu) {
  if (device != Device::cuda) return at::kCPU;
  const auto& cuda = at::detail::getCUDAHooks();
  if (!cuda.hasCUDART())
    throw Error(
        "--device cuda needs a GPU and a CUDA build of LibTorch, and this one has no CUDA; use "
        "environment-cuda.yml, as CRTR_CUDA=1 ./run does");
  if (!cuda.hasCUDA())
    throw Error("--device cuda found no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
  return {at::kCUDA, static_cast<c10::DeviceIndex>(gpu % cuda.deviceCount())};
}

at::Tensor to_torch(const Tensor& tensor, at::Device device) {
  at::Tensor copy = at::empty(tensor.shape, at::kFloat);
  std::ranges::copy(tensor.values, copy.data_ptr<float>());
  return copy.to(device);
}

Tensor from_torch(const at::Tensor& tensor) {
  const at::Tensor plain = tensor.detach().to(at::kCPU).contiguous();
  const float* values = plain.data_ptr<float>();
  return {plain.sizes().vec(), {values, values + plain.numel()}};
}

Network::Network(const Architecture& architecture, const Tensors& tensors,
                 const std::string& prefix, at::Device device, bool bfloat16, bool symmetric)
    : architecture_(architecture),
      device_(device),
      product_type_(bfloat16 ? at::kBFloat16 : at::kFloat) {
  if (symmetric) symmetry_.emplace(architecture, device);
  for (const auto& [name, shape] : architecture.shapes()) {
    const at::Tensor given = to_torch(tensors.at(prefix + name), device);
    tensors_[name] = (symmetry_ ? Symmetry::free_part(name, given) : given)
                         .requires_grad_(is_learned(architecture, name));
  }
}

at::Tensor Network::whole(const std::string& name) const {
  return symmetry_ ? symmetry_->whole(name, tensors_.at(name)) : tensors_.at(name);
}

at::Tensor Network::forward(const Observations& inputs, bool training) const {
  Bags bags;
  Bags uses;
  const bool shared = WindowKeys::suit(architecture_) || architecture_.encoder == Encoder::terms;
  if (architecture_.encoder == Encoder::terms) {
    find_distinct_terms(inputs.terms, bags, uses);
  } else if (shared) {
    find_distinct_windows(architecture_, inputs, bags, uses);
  } else if (architecture_.reads_one_hot() && architecture_.encoder != Encoder::conv) {
    bags.fill(architecture_, inputs, 0, inputs.count() / architecture_.planes());
  }
  const int pooled = architecture_.first_pooled_layer();
  at::Tensor trunk = normalize(stem(inputs, bags), "stem", training).relu_();
  trunk = blocks(trunk, 1, pooled, training);
  if (architecture_.sums_parts())
    trunk = shared ? sum_of_rows(uses, trunk) : sum_by_owner(trunk, bags, inputs.count());
  trunk = blocks(trunk, pooled, architecture_.depth, training);
  // Averaged in this form, the gradient stays channels last and batch norm keeps its fast path.
  if (architecture_.encoder == Encoder::conv)
    trunk = trunk.permute({0, 2, 3, 1}).flatten(1, 2).mean(1);
  at::Tensor outputs = at::linear(trunk, whole("head.weight"), whole("head.bias"));
  if (!architecture_.normalize || architecture_.head != Head::embedding) return outputs;
  return outputs.div(outputs.norm(2, {1}, true).clamp_min(1e-12));
}

at::Tensor Network::stem(const Observations& inputs, const Bags& bags) const {
  const auto rows = [&] { return input_rows(inputs, architecture_.planes()).to(device_); };
  if (architecture_.encoder == Encoder::conv)
    return transform(conv_inputs(rows(), inputs.layout), "stem");
  if (!architecture_.reads_one_hot())
    return at::addmm(whole("stem.bias"), rows().to(at::kFloat), whole("stem.weight"));
  if (architecture_.encoder != Encoder::pairs)
    return sum_of_rows(bags, whole("stem.weight")).add_(whole("stem.bias"));
  return at::addmm(whole("stem.bias"), sum_of_rows(bags, whole("pairs.weight")),
                   whole("stem.weight"));
}

at::Tensor Network::blocks(at::Tensor trunk, int first_layer, int end_layer, bool training) const {
  for (int layer = first_layer; layer < end_layer; layer += 2) {
    const std::string first = layer_name(layer);
    const std::string second = layer_name(layer + 1);
    at::Tensor branch = normalize(transform(trunk, first), first, training).relu_();
    if (architecture_.gated) branch = branch.mul(transform(trunk, gate_name(layer)));
    trunk = normalize(transform(branch, second), second, training).add_(trunk);
  }
  return trunk;
}

/// Channels last, the layout that needs no reordering inside each convolution.
at::Tensor Network::conv_inputs(const at::Tensor& cells, const Layout& board) const {
  const at::Tensor planes = cells.view({-1, architecture_.planes(), board.rows, board.cols});
  return one_hot(planes.permute({0, 2, 3, 1}), architecture_.input.categories)
      .flatten(3)
      .permute({0, 3, 1, 2});
}

at::Tensor Network::transform(const at::Tensor& inputs, const std::string& layer) const {
  // A large network's step takes seconds, so it can be stopped at any layer, going either way.
  constexpr std::int64_t kWorthWatching = 1 << 20;
  check_stop();
  if (inputs.requires_grad() && inputs.numel() >= kWorthWatching)
    inputs.register_hook([](const at::Tensor& /*gradient*/) { check_stop(); });
  const at::Tensor narrow = inputs.to(product_type_);
  const at::Tensor weight = whole(layer + ".weight").to(product_type_);
  const at::Tensor bias = whole(layer + ".bias").to(product_type_);
  const bool conv = architecture_.encoder == Encoder::conv;
  return (conv ? at::conv2d(narrow, weight, bias, 1, 1) : at::addmm(bias, narrow, weight))
      .to(at::kFloat);
}

at::Tensor Network::normalize(const at::Tensor& inputs, const std::string& layer,
                              bool training) const {
  const auto part = [&](const char* name) { return whole(layer + ".norm." + name); };
  if (architecture_.encoder != Encoder::conv) {
    return at::layer_norm(inputs, {architecture_.width}, part("weight"), part("bias"),
                          kNormEpsilon);
  }
  return at::batch_norm(inputs, part("weight"), part("bias"), part("running_mean"),
                        part("running_var"), training, kBatchNormMomentum, kNormEpsilon, true);
}

}  // namespace crtr::torch_backend
