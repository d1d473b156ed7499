#pragma once

#include "search/attempt.h"

namespace crtr {

/// Whether a thread takes one such search at a time, to bound its memory or to time it.
bool runs_alone(const SearchSettings& settings);

/// Whether so much as one of its states may take milliseconds, or a fair share of a limit.
inline bool is_large(const Problem& problem) {
  constexpr std::size_t kBytes = 16'000;
  return problem.context.size() + problem.start.size() > kBytes;
}

/// What the public `solve` takes, and what a Solver adds to that.
struct Workload {
  using OnResult = std::function<void(std::size_t, const Result&)>;

  std::span<const Problem> problems;
  OnResult on_result;
  /// Like `on_result`, these are called by one thread at a time.
  OnResult on_progress, on_plan;
  std::function<std::optional<Target>(std::size_t)> target_of;
  std::vector<double> seconds_to_read;  ///< Of each problem, or empty.
  double megabytes_to_read = 0;
  /// Whether the searches that a stop cuts short still get their results.
  bool reports_stopped = false;
};

void solve(const Rules& rules, const Guidance& guidance, const Workload& workload,
           const HeuristicFactory& make_heuristic, const SearchSettings& settings, int threads);

}  // namespace crtr
