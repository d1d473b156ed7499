#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/stack.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/watch.h"
#include "engine/kernels.h"
#include "train/torch/exchange.h"
#include "train/torch/objectives/objective.h"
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

/// Of batch norm, which a forward pass changes.
bool is_statistic(const std::string& name) { return name.find(".running_") != std::string::npos; }

bool uses_bfloat16(const TrainerSetup& setup) {
  if (setup.recipe.bf16 != Switch::automatic) return setup.recipe.bf16 == Switch::on;
  return setup.device != Device::cuda && engine::has_bfloat16();
}

class TorchTrainer final : public Trainer {
 public:
  explicit TorchTrainer(const TrainerSetup& setup)
      : recipe_(setup.recipe),
        peers_(setup.peers),
        network_(setup.architecture, setup.state, "",
                 torch_device(setup.device, setup.peers.local_rank()), uses_bfloat16(setup),
                 recipe_.symmetric),
        optimizer_(network_.tensors(), setup.state, recipe_),
        objective_(make_objective(setup, network_)) {}

  StepResult step(const Batch& batch, std::int64_t step, double learning_rate) override {
    const Loss loss = find_gradients(batch, step);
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
    objective_->save(state);
    return state;
  }

 private:
  /// If this is stopped, the weights are as before, so that the step can be taken on resuming.
  Loss find_gradients(const Batch& batch, std::int64_t step) {
    std::vector<std::pair<at::Tensor, at::Tensor>> statistics;
    for (const auto& [name, tensor] : network_.tensors()) {
      if (is_statistic(name)) statistics.emplace_back(tensor, tensor.clone());
    }
    try {
      Loss loss = objective_->loss(network_, batch, step);
      loss.value.div(peers_.count()).backward();
      return loss;
    } catch (const Stopped&) {
      for (const auto& [tensor, before] : statistics) tensor.copy_(before);
      throw;
    }
  }

  /// Adds up the gradients, and averages `figures` and the batch-norm statistics.
  void join_peers(const at::Tensor& figures) const {
    const at::NoGradGuard no_gradients;
    std::vector<at::Tensor> sums;
    std::vector<at::Tensor> means{figures};
    for (const auto& [name, tensor] : network_.tensors()) {
      if (tensor.requires_grad()) sums.push_back(tensor.grad());
      if (is_statistic(name)) means.push_back(tensor);
    }
    sums.insert(sums.end(), means.begin(), means.end());
    sum_over_peers(peers_, sums);
    for (const at::Tensor& tensor : means) tensor.div_(peers_.count());
  }

  Recipe recipe_;
  const Peers& peers_;
  Network network_;
  Optimizer optimizer_;
  std::unique_ptr<Objective> objective_;
};

}  // namespace
}  // namespace crtr::torch_backend

crtr::Trainer* crtr_new_trainer(const crtr::TrainerSetup& setup) {
  crtr::torch_backend::keep_freed_memory();
  at::set_num_threads(setup.threads);
  return new crtr::torch_backend::TorchTrainer(setup);
}
