#include "train/torch/optimizer.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_adamw.h>

#include <utility>

#include "encoders/table.h"

namespace crtr::torch_backend {

namespace {

at::Tensor take_gradient(const at::Tensor& weight) {
  return std::exchange(weight.mutable_grad(), at::Tensor()).contiguous();
}

}  // namespace

Optimizer::Optimizer(const NamedTensors& tensors, const Tensors& state, const Recipe& recipe) {
  groups_[1].weight_decay = recipe.weight_decay;
  for (const auto& [name, weight] : tensors) {
    if (!weight.requires_grad()) continue;
    // An encoder's own table is too large for SOAP's several passes.
    const EncoderKind& encoder = kind_of(recipe.encoder);
    const bool is_table = encoder.has_own_table() && name == encoder.table();
    if (recipe.optimizer == OptimizerKind::soap && weight.dim() > 1 && !is_table) {
      const NamedTensors& statistics =
          rotated_.emplace_back(weight, Soap(name, weight, state, recipe.soap_side))
              .second.statistics();
      moments_.insert(statistics.begin(), statistics.end());
      continue;
    }
    const auto moment = [&](const std::string& key) {
      return moments_[key] = state.contains(key) ? to_torch(state.at(key), weight.device())
                                                 : weight.new_zeros(weight.sizes());
    };
    Group& group = groups_.at(weight.dim() > 1 ? 1 : 0);
    group.weights.push_back(weight);
    group.means.push_back(moment("adam.mean." + name));
    group.squares.push_back(moment("adam.square." + name));
  }
}

void Optimizer::update(std::int64_t step, double learning_rate) {
  constexpr double kMeanDecay = 0.9;
  constexpr double kSquareDecay = 0.999;
  constexpr double kEpsilon = 1e-8;
  const at::NoGradGuard no_gradients;
  for (auto& [weight, soap] : rotated_) {
    soap.update(take_gradient(weight), step, learning_rate, groups_[1].weight_decay);
  }
  for (Group& group : groups_) {
    if (group.weights.empty()) continue;
    std::vector<at::Tensor> gradients;
    gradients.reserve(group.weights.size());
    for (const at::Tensor& weight : group.weights) gradients.push_back(take_gradient(weight));
    const std::vector steps(gradients.size(), gradients[0].new_full({}, step + 1));
    at::_fused_adamw_(group.weights, gradients, group.means, group.squares, {}, steps,
                      learning_rate, kMeanDecay, kSquareDecay, group.weight_decay, kEpsilon, false,
                      false);
  }
}

void Optimizer::save(Tensors& state) const {
  for (const auto& [name, moment] : moments_) state[name] = from_torch(moment);
}

}  // namespace crtr::torch_backend
