#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/stack.h>
#include <c10/core/StreamGuard.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/watch.h"
#include "engine/kernels.h"
#include "train/torch/exchange.h"
#include "train/torch/objectives/objective.h"
#include "train/torch/optimizer.h"
#include "train/torch/step_graph.h"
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
  // Only older GPUs than Ampere, which has the instructions, lack these convolutions.
  if (setup.device == Device::cuda)
    return at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8();
  return engine::has_bfloat16() && !can_fuse(setup.architecture);
}

Arithmetic arithmetic_for(const TrainerSetup& setup) {
  return {.bfloat16 = uses_bfloat16(setup),
          .symmetric = setup.recipe.symmetric,
          .shortcuts = setup.device == Device::cpu && !setup.recipe.graph,
          .sends_cells = setup.recipe.graph};
}

/// No graph can be recorded on a GPU's default stream.
std::optional<c10::Stream> stream_for(const Recipe& recipe, at::Device device) {
  if (!recipe.graph || !device.is_cuda()) return std::nullopt;
  return c10::impl::VirtualGuardImpl(device.type()).getStreamFromGlobalPool(device);
}

class TorchTrainer final : public Trainer {
 public:
  TorchTrainer(const TrainerSetup& setup, at::Device device)
      : recipe_(setup.recipe),
        peers_(setup.peers),
        stream_(stream_for(recipe_, device)),
        network_(setup.architecture, setup.state, "", device, arithmetic_for(setup)),
        optimizer_(network_.tensors(), setup.state, recipe_),
        objective_(make_objective(setup, network_)) {
    // Peers talk to each other in the middle of a step.
    if (recipe_.graph && peers_.count() == 1)
      graph_.emplace(network_, [this](const Feed& feed) { return find_gradients(feed); });
  }

  void step(const Batch& batch, std::int64_t step, double learning_rate) override {
    const Feed feed(batch, network_);
    objective_->prepare(network_, step);
    const std::optional<at::Tensor> replayed = graph_ ? graph_->replay(feed) : std::nullopt;
    const at::Tensor figures = replayed ? *replayed : find_gradients_or_stop(feed);
    if (peers_.count() > 1) join_peers(figures);
    optimizer_.update(step, learning_rate);
    unread_.push_back(figures);
  }

  std::vector<StepResult> take_results() override {
    std::vector<StepResult> results;
    if (unread_.empty()) return results;
    const std::vector<float> figures = from_torch(at::stack(std::exchange(unread_, {}))).values;
    for (std::size_t i = 0; i < figures.size(); i += 2)
      results.push_back({figures[i], figures[i + 1]});
    return results;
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
  /// Returns the loss and the accuracy.
  at::Tensor find_gradients(const Feed& feed) {
    const Loss loss = objective_->loss(network_, feed);
    loss.value.div(peers_.count()).backward();
    return at::stack({loss.value.detach(), loss.accuracy});
  }

  /// If this is stopped, the weights are as before, so that the step can be taken on resuming.
  at::Tensor find_gradients_or_stop(const Feed& feed) {
    std::vector<std::pair<at::Tensor, at::Tensor>> statistics;
    for (const auto& [name, tensor] : network_.tensors()) {
      if (is_statistic(name)) statistics.emplace_back(tensor, tensor.clone());
    }
    try {
      return find_gradients(feed);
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
  c10::OptionalStreamGuard stream_;
  Network network_;
  Optimizer optimizer_;
  std::unique_ptr<Objective> objective_;
  std::optional<StepGraph> graph_;
  std::vector<at::Tensor> unread_;
};

}  // namespace
}  // namespace crtr::torch_backend

crtr::Trainer* crtr_new_trainer(const crtr::TrainerSetup& setup) {
  crtr::torch_backend::keep_freed_memory();
  at::set_num_threads(setup.threads);
  return new crtr::torch_backend::TorchTrainer(
      setup, crtr::torch_backend::torch_device(setup.device, setup.peers.local_rank()));
}
