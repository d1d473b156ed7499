#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/stack.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "engine/kernels.h"
#include "train/torch/exchange.h"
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

bool uses_bfloat16(const TrainerSetup& setup) {
  if (setup.recipe.bf16 != Switch::automatic) return setup.recipe.bf16 == Switch::on;
  return setup.device != Device::cuda && engine::has_bfloat16();
}

class TorchTrainer final : public Trainer {
 public:
  explicit TorchTrainer(const TrainerSetup& setup)
      : recipe_(setup.recipe),
        peers_(setup.peers),
        head_(setup.architecture.head),
        device_(torch_device(setup.device, setup.peers.local_rank())),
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
    loss.value.div(peers_.count()).backward();
    const at::Tensor figures = at::stack({loss.value.detach(), loss.accuracy});
    if (peers_.count() > 1) join_peers(figures);
    optimizer_.update(step, learning_rate);
    return {figures[0].item<double>(), figures[1].item<double>()};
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
  /// The whole batch's loss is the mean of the peers'.
  Loss loss_of(const Batch& batch) const {
    const at::Tensor outputs = network_.forward(batch.inputs, true);
    if (head_ == Head::embedding) return embedding_loss(outputs, batch);
    if (head_ != Head::value) return classification_loss(outputs, indices(batch.labels));
    return value_loss(outputs.squeeze(1), indices(batch.labels), target_values(batch.children),
                      indices(batch.parents));
  }

  Loss embedding_loss(const at::Tensor& outputs, const Batch& batch) const {
    Recipe share = recipe_;
    share.batch /= peers_.count();
    const at::Tensor all =
        peers_.count() > 1 ? gather_rows(peers_, shared_parts(outputs, share)) : outputs;
    Loss loss = contrastive_loss(all, recipe_, {peers_.rank(), peers_.count()});
    if (recipe_.ranking > 0) {
      const at::Tensor times = gather_rows(peers_, {indices(batch.labels)});
      loss.value = loss.value.add(ranking_loss(all, times, recipe_), recipe_.ranking);
    }
    if (recipe_.siblings > 0) {
      loss.value =
          loss.value.add(sibling_loss(outputs, indices(batch.siblings), share), recipe_.siblings);
    }
    return loss;
  }

  /// The states, the futures, any extra negatives and any ends: all but the siblings.
  static std::vector<at::Tensor> shared_parts(const at::Tensor& outputs, const Recipe& share) {
    std::vector<at::Tensor> parts = outputs.split(share.batch);
    parts.resize(share.extra_negative == ExtraNegative::none ? 2 : 3);
    if (share.ranking > 0)
      parts.push_back(outputs.slice(0, -share.batch / share.pairs_per_trajectory()));
    return parts;
  }

  /// Adds up the gradients, and averages `figures` and the batch-norm statistics.
  void join_peers(const at::Tensor& figures) const {
    const at::NoGradGuard no_gradients;
    std::vector<at::Tensor> sums;
    std::vector<at::Tensor> means{figures};
    for (const auto& [name, tensor] : network_.tensors()) {
      if (tensor.requires_grad()) sums.push_back(tensor.grad());
      if (name.find(".running_") != std::string::npos) means.push_back(tensor);
    }
    sums.insert(sums.end(), means.begin(), means.end());
    sum_over_peers(peers_, sums);
    for (const at::Tensor& tensor : means) tensor.div_(peers_.count());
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
  const Peers& peers_;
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
