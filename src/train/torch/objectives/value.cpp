#include "train/torch/objectives/value.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/empty.h>

#include <limits>

namespace crtr::torch_backend {
namespace {

class ValueIteration final : public Objective {
 public:
  ValueIteration(const TrainerSetup& setup, const Network& network)
      : target_every_(setup.recipe.target_every),
        target_(setup.architecture, setup.state,
                setup.state.contains("target.head.bias") ? "target." : "", network.device(),
                network.arithmetic()) {}

  void prepare(const Network& network, std::int64_t step) override {
    if (step % target_every_ == 0) copy_to_target(network);
  }

  Loss loss(const Network& network, const Feed& batch) override {
    return value_loss(network.forward(batch.inputs, true).squeeze(1), batch["known"],
                      target_values(batch.children), batch["parents"], batch["costs"]);
  }

  void save(Tensors& state) const override {
    for (const auto& [name, tensor] : target_.tensors())
      state["target." + name] = from_torch(tensor);
  }

 private:
  at::Tensor target_values(const Inputs& children) const {
    const at::NoGradGuard no_gradients;
    if (children.empty()) return at::empty({0}, at::TensorOptions(target_.device()));
    return target_.forward(children, false).squeeze(1);
  }

  void copy_to_target(const Network& network) const {
    const at::NoGradGuard no_gradients;
    for (const auto& [name, tensor] : target_.tensors()) tensor.copy_(network.tensors().at(name));
  }

  int target_every_;
  Network target_;
};

}  // namespace

Loss value_loss(const at::Tensor& values, const at::Tensor& known, const at::Tensor& child_values,
                const at::Tensor& parents, const at::Tensor& costs) {
  const at::Tensor via_children = child_values.detach().clamp_min(0).add(costs);
  const at::Tensor targets = known.to(at::kFloat)
                                 .masked_fill(known.lt(0), std::numeric_limits<float>::infinity())
                                 .scatter_reduce(0, parents, via_children, "amin");
  const at::Tensor errors = values.sub(targets);
  return {errors.square().mean(), share_true(errors.detach().abs().lt(0.5))};
}

std::unique_ptr<Objective> value_objective(const TrainerSetup& setup, const Network& network) {
  return std::make_unique<ValueIteration>(setup, network);
}

}  // namespace crtr::torch_backend
