#include "train/torch/objectives/objective.h"

namespace crtr::torch_backend {

using ObjectiveMaker = std::unique_ptr<Objective>(const TrainerSetup&, const Network&);
ObjectiveMaker contrastive_objective, supervised_objective, value_objective, policy_objective,
    moves_objective;

std::unique_ptr<Objective> make_objective(const TrainerSetup& setup, const Network& network) {
  static const std::map<Learner, ObjectiveMaker*> kObjectives{
      {Learner::crtr, contrastive_objective},      {Learner::crl, contrastive_objective},
      {Learner::supervised, supervised_objective}, {Learner::deepcubea, value_objective},
      {Learner::policy, policy_objective},
  };
  if (setup.recipe.learner == Learner::crtr && setup.architecture.input.of_moves)
    return moves_objective(setup, network);
  return kObjectives.at(setup.recipe.learner)(setup, network);
}

}  // namespace crtr::torch_backend
