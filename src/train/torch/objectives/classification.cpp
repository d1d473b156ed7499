#include "train/torch/objectives/classification.h"

namespace crtr::torch_backend {

std::unique_ptr<Objective> supervised_objective(const TrainerSetup& /*setup*/,
                                                const Network& /*network*/) {
  return std::make_unique<Classification>("gaps");
}

std::unique_ptr<Objective> policy_objective(const TrainerSetup& /*setup*/,
                                            const Network& /*network*/) {
  return std::make_unique<Classification>("moves");
}

}  // namespace crtr::torch_backend
