#include "train/torch/network.h"

#include <ATen/Context.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>

#include <algorithm>

#include "core/state_store.h"
#include "core/watch.h"
#include "crtr/error.h"
#include "encoders/table.h"
#include "model/layer_names.h"

namespace crtr::torch_backend {
namespace {

constexpr double kBatchNormMomentum = 0.1;

bool is_learned(const Architecture& architecture, const std::string& name) {
  if (name.ends_with(".weight") || name.ends_with("norm.bias") || name == "head.bias") return true;
  // Batch norm cancels a convolution's bias.
  return name.ends_with(".bias") && !is_convolutional(architecture);
}

/// Deduplicates the inputs into `distinct`, and returns where each went. A goal often fills a third
/// of a batch, and a trajectory's states recur among its pairs.
at::Tensor find_distinct(const Observations& inputs, int planes, Observations& distinct) {
  const std::size_t bytes = inputs.layout.size() * planes * sizeof(Cell);
  const std::size_t count = inputs.count() / planes;
  const auto* cells = reinterpret_cast<const std::uint8_t*>(inputs.cells.data());
  at::Tensor places = at::empty({static_cast<std::int64_t>(count)}, at::kLong);
  auto* place = places.data_ptr<std::int64_t>();
  distinct.cells.reserve(inputs.cells.size());
  StateStore seen(bytes);
  seen.reserve(count);
  for (std::size_t input = 0; input < count; ++input) {
    const auto [number, fresh] = seen.insert({cells + input * bytes, bytes});
    if (fresh) distinct.append(inputs, input * planes, planes);
    place[input] = number;
  }
  return places;
}

}  // namespace

at::Device torch_device(Device device, int gpu) {
  if (device != Device::cuda) return at::kCPU;
  const auto& cuda = at::detail::getCUDAHooks();
  if (!cuda.hasCUDART())
    throw Error(
        "--device cuda needs a GPU and a CUDA build of LibTorch, and this one has no CUDA; use "
        "a wheel with a torch that has it, or environment-cuda.yml, as CRTR_CUDA=1 ./run does");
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
                 const std::string& prefix, at::Device device, Arithmetic arithmetic)
    : architecture_(architecture),
      device_(device),
      arithmetic_(arithmetic),
      conv_(is_convolutional(architecture)),
      fuses_(arithmetic.shortcuts && !arithmetic.bfloat16 && can_fuse(architecture)),
      product_type_(arithmetic.bfloat16 ? at::kBFloat16 : at::kFloat) {
  // cuDNN would round fp32 to TF32, and has no switch but this one for the whole process.
  if (device.is_cuda() && conv_ && !arithmetic.bfloat16)
    at::globalContext().setAllowTF32CuDNN(false);
  if (architecture.input.of_moves)
    moves_ = std::make_shared<MovesTrunk>(architecture, tensors, prefix);
  if (arithmetic.symmetric) symmetry_.emplace(architecture, device);
  for (const auto& [name, shape] : architecture.shapes()) {
    const at::Tensor given = to_torch(tensors.at(prefix + name), device);
    tensors_[name] = (symmetry_ ? Symmetry::free_part(name, given) : given)
                         .requires_grad_(is_learned(architecture, name));
  }
}

at::Tensor Network::whole(const std::string& name) const {
  return symmetry_ ? symmetry_->whole(name, tensors_.at(name)) : tensors_.at(name);
}

Inputs Network::take(const Observations& observations) const {
  if (arithmetic_.sends_cells && can_send_cells(architecture_))
    return send_cells(observations, architecture_, device_);
  return {&observations, observations.layout};
}

at::Tensor Network::forward(const Inputs& inputs, bool training) const {
  if (moves_) return moves_->forward(*inputs.observations, tensors_);
  // Batch norm must see every row.
  if (!arithmetic_.shortcuts || inputs.on_device() || inputs.observations->cells.empty() || conv_)
    return encode(inputs, training);
  Observations distinct{inputs.layout};
  const at::Tensor places = find_distinct(*inputs.observations, architecture_.planes(), distinct);
  return encode(take(distinct), training).index_select(0, places);
}

at::Tensor Network::encode(const Inputs& inputs, bool training) const {
  const BagsOf bags = inputs.on_device() ? BagsOf() : BagsOf(architecture_, *inputs.observations);
  const int pooled = architecture_.first_pooled_layer();
  at::Tensor trunk = blocks(stem(inputs, bags, training), 1, pooled, training);
  if (architecture_.sums_parts() && inputs.on_device()) {
    trunk = trunk.new_zeros({inputs.rows.size(0), trunk.size(1)})
                .index_add_(0, inputs.anchors.floor_divide(inputs.rows.size(1)), trunk);
  } else if (architecture_.sums_parts()) {
    trunk = sum_of_rows(bags.of_inputs, trunk);
  }
  trunk = blocks(trunk, pooled, architecture_.depth, training);
  // Averaged in this form, the gradient stays channels last and batch norm keeps its fast path.
  if (conv_) trunk = trunk.permute({0, 2, 3, 1}).flatten(1, 2).mean(1);
  at::Tensor outputs = fuses_ && architecture_.outputs % engine::kPadding == 0
                           ? fused_layer(trunk, {whole("head.weight").t(), whole("head.bias")})
                           : at::linear(trunk, whole("head.weight"), whole("head.bias"));
  if (!architecture_.normalize || architecture_.head != Head::embedding) return outputs;
  return outputs.div(outputs.norm(2, {1}, true).clamp_min(1e-12));
}

at::Tensor Network::stem(const Inputs& inputs, const BagsOf& bags, bool training) const {
  const auto rows = [&] {
    if (inputs.on_device()) return inputs.rows;
    return input_rows(*inputs.observations, architecture_.planes()).to(device_);
  };
  const auto sum = [&](const at::Tensor& table) {
    return inputs.on_device() ? expand_and_sum(inputs, architecture_, table, product_type_)
                              : sum_of_rows(bags.of_parts, table);
  };
  if (conv_)
    return normalize(transform(conv_inputs(rows(), inputs.layout), "stem"), "stem", training)
        .relu_();
  const EncoderKind& encoder = kind_of(architecture_.encoder);
  LayerWeights own = weights_of("stem");
  const at::Tensor in = !architecture_.reads_one_hot() ? rows().to(at::kFloat)
                        : encoder.has_own_table()      ? sum(whole(encoder.table()))
                                                       : sum(std::exchange(own.matrix, {}));
  if (fuses_) return fused_layer(in, own);
  return normalize(own.matrix.defined() ? at::addmm(own.bias, in, own.matrix) : in.add_(own.bias),
                   "stem", training)
      .relu_();
}

LayerWeights Network::weights_of(const std::string& layer) const {
  return {whole(layer + ".weight"), whole(layer + ".bias"), whole(layer + ".norm.weight"),
          whole(layer + ".norm.bias")};
}

at::Tensor Network::blocks(at::Tensor trunk, int first_layer, int end_layer, bool training) const {
  for (int layer = first_layer; layer < end_layer; layer += 2) {
    const std::string first = layer_name(layer);
    const std::string second = layer_name(layer + 1);
    const std::string gate = gate_name(layer);
    if (fuses_) {
      LayerWeights inside = weights_of(first);
      if (architecture_.gated) inside.gate_matrix = whole(gate + ".weight");
      if (architecture_.gated) inside.gate_bias = whole(gate + ".bias");
      trunk = fused_layer(fused_layer(trunk, inside), weights_of(second), trunk);
    } else {
      at::Tensor branch = normalize(transform(trunk, first), first, training).relu_();
      if (architecture_.gated) branch = branch.mul(transform(trunk, gate));
      trunk = normalize(transform(branch, second), second, training).add_(trunk);
    }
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
  return (conv_ ? at::conv2d(narrow, weight, bias, 1, 1) : at::addmm(bias, narrow, weight))
      .to(at::kFloat);
}

at::Tensor Network::normalize(const at::Tensor& inputs, const std::string& layer,
                              bool training) const {
  const auto part = [&](const char* name) { return whole(layer + ".norm." + name); };
  if (!conv_) {
    return at::layer_norm(inputs, {architecture_.width}, part("weight"), part("bias"),
                          kNormEpsilon);
  }
  return at::batch_norm(inputs, part("weight"), part("bias"), part("running_mean"),
                        part("running_var"), training, kBatchNormMomentum, kNormEpsilon, true);
}

}  // namespace crtr::torch_backend
