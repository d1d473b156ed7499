#include <ATen/ops/empty.h>

#include <algorithm>

#include "train/torch/objectives/objective.h"

namespace crtr::torch_backend {

using ObjectiveMaker = std::unique_ptr<Objective>(const TrainerSetup&, const Network&);
ObjectiveMaker contrastive_objective, supervised_objective, value_objective, policy_objective;

std::unique_ptr<Objective> make_objective(const TrainerSetup& setup, const Network& network) {
  static const std::map<Learner, ObjectiveMaker*> kObjectives{
      {Learner::crtr, contrastive_objective},      {Learner::crl, contrastive_objective},
      {Learner::supervised, supervised_objective}, {Learner::deepcubea, value_objective},
      {Learner::policy, policy_objective},
  };
  return kObjectives.at(setup.recipe.learner)(setup, network);
}

at::Tensor numbers_of(const Batch& batch, std::string_view name, at::Device device) {
  const std::vector<std::int64_t>& values = batch.numbers.at(std::string(name));
  const at::Tensor tensor = at::empty({std::ssize(values)}, at::kLong);
  std::ranges::copy(values, tensor.data_ptr<std::int64_t>());
  return tensor.to(device);
}

at::Tensor reals_of(const Batch& batch, std::string_view name, at::Device device) {
  const std::vector<double>& values = batch.reals.at(std::string(name));
  return to_torch({{std::ssize(values)}, {values.begin(), values.end()}}, device);
}

}  // namespace crtr::torch_backend
