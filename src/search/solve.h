#pragma once

#include "search/attempt.h"

namespace crtr {

/// What the public `solve` takes, and what a Solver adds to that.
struct Workload {
  using OnResult = std::function<void(std::size_t, const Result&)>;

  std::span<const Problem> problems;
  OnResult on_result;
  /// Like `on_result`, it is called by one thread at a time.
  OnResult on_progress;
  std::function<std::optional<Target>(std::size_t)> target_of;
  double megabytes_to_read = 0;
  /// Whether the searches that a stop cuts short still get their results.
  bool reports_stopped = false;
};

void solve(const Domain& domain, const Workload& workload, const HeuristicFactory& make_heuristic,
           const SearchSettings& settings, int threads);

}  // namespace crtr
