#include <ATen/ops/smooth_l1_loss.h>

#include "train/torch/objectives/classification.h"

namespace crtr::torch_backend {
namespace {

/// A policy's loss, and one on how the distances of cousins differ. What they share is the context,
/// which the search never needs, so it is taken out.
class MovesAndCousinsLoss final : public Objective {
 public:
  explicit MovesAndCousinsLoss(double weight) : weight_(weight) {}

  Loss loss(const Network& network, const Feed& batch) override {
    const at::Tensor outputs = network.forward(batch.inputs, true);
    const auto states = static_cast<std::int64_t>(batch.parts.at("states").count);
    Loss loss = classification_loss(outputs[0].narrow(0, 0, states), batch["moves"]);
    const at::Tensor& groups = batch["groups"];
    if (groups.size(0) == 0) return loss;
    const at::Tensor errors = outputs[1]
                                  .narrow(0, states, groups.size(0))
                                  .gather(1, batch["cousins"].unsqueeze(1))
                                  .flatten()
                                  .sub(batch["led_to"].mul(network.tensors().at("distance.scale")));
    const auto sums = [&](const at::Tensor& values) {
      return values.new_zeros({states}).index_add_(0, groups, values).index_select(0, groups);
    };
    const at::Tensor shared = sums(errors).div(sums(errors.new_ones(errors.sizes())));
    loss.value = loss.value.add(at::smooth_l1_loss(errors, shared), weight_);
    return loss;
  }

 private:
  double weight_;
};

}  // namespace

std::unique_ptr<Objective> moves_objective(const TrainerSetup& setup, const Network& /*network*/) {
  return std::make_unique<MovesAndCousinsLoss>(setup.recipe.ranking);
}

}  // namespace crtr::torch_backend
