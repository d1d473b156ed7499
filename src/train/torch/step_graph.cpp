#include "train/torch/step_graph.h"

#include "core/fail.h"
#include "core/watch.h"

#if __has_include(<c10/cuda/impl/cuda_cmake_macros.h>) && __has_include(<cuda_runtime_api.h>)
#include <ATen/cuda/CUDAGraph.h>
#define CRTR_HAS_CUDA_GRAPHS
#endif

namespace crtr::torch_backend {
namespace {

/// Libraries choose their kernels and take their memory in the first steps, which no graph may
/// hold.
constexpr int kWarmUpSteps = 3;

#ifdef CRTR_HAS_CUDA_GRAPHS

constexpr bool kCanCapture = true;

std::function<void()> capture(const std::function<void()>& work) {
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  graph->capture_begin();
  try {
    work();
  } catch (...) {
    // A stream that is left capturing refuses all later work. Ending may fail too, and says less.
    const std::exception_ptr cause = std::current_exception();
    try {
      graph->capture_end();
    } catch (const std::exception&) {
      std::rethrow_exception(cause);
    }
    throw;
  }
  graph->capture_end();
  return [graph] { graph->replay(); };
}

#else

constexpr bool kCanCapture = false;

std::function<void()> capture(const std::function<void()>& work) { return work; }

#endif

}  // namespace

StepGraph::StepGraph(const Network& network, Passes passes)
    : network_(network), passes_(std::move(passes)) {
  if (network.device().is_cuda() && !kCanCapture)
    fail("graph = true needs a build that had CUDA's headers, as CRTR_CUDA=1 ./run makes");
}

std::optional<at::Tensor> StepGraph::replay(const Feed& feed) {
  const bool alike = feed_ && feed.has_shape_of(*feed_);
  if (!replay_) {
    steps_alike_ = alike ? steps_alike_ + 1 : 0;
    feed_ = feed;
    if (steps_alike_ >= kWarmUpSteps) record();
  }
  if (!replay_ || !alike || !feed_) return std::nullopt;
  const Unwatched whole_or_not_at_all;
  feed_->refill_from(feed);
  replay_();
  for (const auto& [name, weight] : network_.tensors()) weight.mutable_grad() = gradients_.at(name);
  return figures_.clone();
}

/// A recording writes to the tensors that it made, so those are kept. On the CPU there is nothing
/// to record, and the passes run again on the same feed.
void StepGraph::record() {
  const Unwatched whole_or_not_at_all;
  const auto work = [this] {
    figures_ = passes_(feed_.value());
    for (const auto& [name, weight] : network_.tensors()) gradients_[name] = weight.grad();
  };
  replay_ = network_.device().is_cuda() ? capture(work) : work;
}

}  // namespace crtr::torch_backend
