#pragma once

#include "train/torch/feed.h"
#include "train/trainer.h"

namespace crtr::torch_backend {

struct Loss {
  at::Tensor value;
  at::Tensor accuracy;
};

/// The half of a learner that needs LibTorch. The other is its BatchSampler, which draws the
/// batches.
class Objective {
 public:
  virtual ~Objective() = default;

  /// Whatever depends on the step's number, and so could not be replayed.
  virtual void prepare(const Network& /*network*/, std::int64_t /*step*/) {}
  /// This peer's loss. The whole batch's is the mean of the peers'.
  virtual Loss loss(const Network& network, const Feed& batch) = 0;
  /// Adds whatever else a checkpoint needs, such as a target network.
  virtual void save(Tensors& /*state*/) const {}
};

/// `network` is the one that will be trained.
std::unique_ptr<Objective> make_objective(const TrainerSetup& setup, const Network& network);

inline at::Tensor share_true(const at::Tensor& flags) { return flags.to(at::kFloat).mean(); }

}  // namespace crtr::torch_backend
