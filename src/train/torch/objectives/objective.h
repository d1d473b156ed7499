#pragma once

#include "train/torch/network.h"
#include "train/trainer.h"

namespace crtr::torch_backend {

struct Loss {
  at::Tensor value;
  at::Tensor accuracy;
};

/// The half of a learner that needs LibTorch. The other is its Lesson, which draws the batches.
class Objective {
 public:
  virtual ~Objective() = default;

  /// This peer's loss. The whole batch's is the mean of the peers'.
  virtual Loss loss(const Network& network, const Batch& batch, std::int64_t step) = 0;
  /// Adds whatever else a checkpoint needs, such as a target network.
  virtual void save(Tensors& /*state*/) const {}
};

/// `network` is the one that will be trained.
std::unique_ptr<Objective> make_objective(const TrainerSetup& setup, const Network& network);

/// The batch's list of that name, on `device`.
at::Tensor numbers_of(const Batch& batch, std::string_view name, at::Device device);
at::Tensor reals_of(const Batch& batch, std::string_view name, at::Device device);

inline at::Tensor share_true(const at::Tensor& flags) { return flags.to(at::kFloat).mean(); }

}  // namespace crtr::torch_backend
