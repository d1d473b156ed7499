#pragma once

#include <functional>
#include <optional>

#include "train/torch/feed.h"

namespace crtr::torch_backend {

/// Captures a step's forward and backward passes as a CUDA graph once batches keep their shape, and
/// from then on replays them with one call. A small network's kernels are quicker to run than to
/// launch.
class StepGraph {
 public:
  /// Leaves the weights' gradients in them, and returns the figures to report.
  using Passes = std::function<at::Tensor(const Feed&)>;

  /// Throws Error if the network is on a GPU and this build cannot record.
  StepGraph(const Network& network, Passes passes);

  /// Does what `passes` would, or nothing if this batch has to take the usual way.
  std::optional<at::Tensor> replay(const Feed& feed);

 private:
  void record();

  const Network& network_;
  Passes passes_;
  std::optional<Feed> feed_;  ///< The last, and once there is a recording the one that it reads.
  int steps_alike_ = 0;
  std::function<void()> replay_;
  at::Tensor figures_;
  NamedTensors gradients_;
};

}  // namespace crtr::torch_backend
