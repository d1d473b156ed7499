#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/empty.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "crtr/error.h"
#include "engine/kernels.h"
#include "train/torch/objectives.h"
#include "train/torch/optimizer.h"
#include "train/trainer.h"

namespace crtr::torch_backend {
namespace {

/// glibc returns large blocks to the kernel at once, so every step would fault its tensors in anew.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
}

at::Device torch_device(Device device) {
  if (device == Device::cpu) return at::kCPU;
  if (!at::hasCUDA()) throw Error("--device cuda needs both a GPU and a CUDA build of LibTorch");
  return at::kCUDA;
}

bool uses_bfloat16(const TrainerSetup& setup) {
  if (setup.recipe.bf16 != Switch::automatic) return setup.recipe.bf16 == Switch::on;
  return setup.device == Device::cpu && engine::has_bfloat16();
}

class TorchTrainer final : public Trainer {
 public:
  explicit TorchTrainer(const TrainerSetup& setup)
      : recipe_(setup.recipe),
        head_(setup.architecture.head),
        device_(torch_device(setup.device)),
        network_(setup.architecture, setup.state, "", device_, uses_bfloat16(setup),
                 recipe_.symmetric),
        optimizer_(network_.tensors(), setup.state, recipe_) {
    if (head_ != Head::value) return;
    const bool resumed = setup.state.contains("target.head.bias");
    target_ = std::make_unique<Network>(setup.architecture, setup.state, resumed ? "target." : "",
                                        device_, uses_bfloat16(setup));
  }

  StepResult step(const Batch& batch, std::int64_t step, double learning_rate) override {
    if (target_ && step % recipe_.target_every == 0) update_target();
    const Loss loss = loss_of(batch);
    loss.value.backward();
    optimizer_.update(step, learning_rate);
    return {loss.value.item<double>(), loss.accuracy.item<double>()};
  }

  Tensors weights() const override {
    Tensors weights;
    for (const auto& [name, tensor] : network_.tensors())
      weights[name] = from_torch(network_.whole(name));
    return weights;
  }

  Tensors state() const override {
    Tensors state = weights();
    optimizer_.save(state);
    if (!target_) return state;
    for (const auto& [name, tensor] : target_->tensors())
      state["target." + name] = from_torch(tensor);
    return state;
  }

 private:
  Loss loss_of(const Batch& batch) const {
    const at::Tensor outputs = network_.forward(batch.inputs, true);
    if (head_ == Head::embedding) {
      Loss loss = contrastive_loss(outputs, recipe_);
      if (recipe_.ranking > 0)
        loss.value =
            loss.value.add(ranking_loss(outputs, indices(batch.labels), recipe_), recipe_.ranking);
      if (recipe_.siblings > 0)
        loss.value = loss.value.add(sibling_loss(outputs, indices(batch.siblings), recipe_),
                                    recipe_.siblings);
      return loss;
    }
    if (head_ != Head::value) return classification_loss(outputs, indices(batch.labels));
    return value_loss(outputs.squeeze(1), indices(batch.labels), target_values(batch.children),
                      indices(batch.parents));
  }

  at::Tensor target_values(const Observations& children) const {
    const at::NoGradGuard no_gradients;
    if (children.count() == 0) return at::empty({0}, at::TensorOptions(device_));
    return target_->forward(children, false).squeeze(1);
  }

  void update_target() const {
    const at::NoGradGuard no_gradients;
    for (const auto& [name, tensor] : target_->tensors()) tensor.copy_(network_.tensors().at(name));
  }

  at::Tensor indices(const std::vector<std::int64_t>& values) const {
    const at::Tensor tensor = at::empty({std::ssize(values)}, at::kLong);
    std::ranges::copy(values, tensor.data_ptr<std::int64_t>());
    return tensor.to(device_);
  }

  Recipe recipe_;
  Head head_;
  at::Device device_;
  Network network_;
  Optimizer optimizer_;
  std::unique_ptr<Network> target_;
};

}  // namespace
}  // namespace crtr::torch_backend

crtr::Trainer* crtr_new_trainer(const crtr::TrainerSetup& setup) {
  crtr::torch_backend::keep_freed_memory();
  at::set_num_threads(setup.threads);
  return new crtr::torch_backend::TorchTrainer(setup);
}
