#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <omp.h>

#include "engine/network.h"
#include "train/torch/network.h"

namespace crtr::torch_backend {
namespace {

/// Search brings its own threads, so LibTorch must not start more for each.
class OneThread {
 public:
  OneThread() { omp_set_num_threads(1); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() { omp_set_num_threads(before_); }

 private:
  int before_ = at::get_num_threads();
};

/// Stands in for the engine's networks.
class Scorer final : public engine::Network {
 public:
  Scorer(const Model& model, bool bfloat16, at::Device device)
      : architecture_(model.architecture),
        network_(architecture_, model.tensors, "", device,
                 {.bfloat16 = bfloat16, .sends_cells = bfloat16}) {
    if (architecture_.input.categorical()) return;
    mean_ = model.tensors.at("input.mean").values;
    scale_ = model.tensors.at("input.scale").values;
  }

  int chunk(const Layout& layout) const override {
    constexpr std::size_t kCellsAtOnce = 1 << 19;
    return static_cast<int>(
        std::clamp<std::size_t>(kCellsAtOnce / std::max<std::size_t>(layout.size(), 1), 1, 8192));
  }

  /// A call costs LibTorch far more than a state does, and more so if states go over as cells.
  int efficient_batch() const override { return network_.arithmetic().sends_cells ? 8192 : 1024; }

  engine::Rows<const float> forward(const Observations& inputs, std::size_t first, int count,
                                    engine::Scratch& scratch) const override {
    const at::NoGradGuard no_gradients;
    const OneThread one_thread;
    Observations part{inputs.layout};
    part.append(inputs, first * architecture_.planes(), count * architecture_.planes());
    for (std::size_t i = 0; i < part.values.size(); ++i)
      part.values[i] = (part.values[i] - mean_[i % mean_.size()]) * scale_[i % mean_.size()];
    const Tensor outputs = from_torch(network_.forward(network_.take(part), false));
    float* out = scratch.outputs.at_least(outputs.values.size());
    std::ranges::copy(outputs.values, out);
    return {out, static_cast<std::size_t>(architecture_.outputs)};
  }

 private:
  Architecture architecture_;
  torch_backend::Network network_;
  std::vector<float> mean_, scale_;
};

}  // namespace
}  // namespace crtr::torch_backend

crtr::engine::Network* crtr_new_scorer(const crtr::Model& model, crtr::Precision precision,
                                       crtr::Device device, int gpu) {
  return new crtr::torch_backend::Scorer(model, precision == crtr::Precision::bf16,
                                         crtr::torch_backend::torch_device(device, gpu));
}
