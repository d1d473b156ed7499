#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <vector>

#include "crtr/heuristic.h"

namespace crtr {

/// `count` of the states, from `first` on.
Query part_of(const Query& query, std::size_t first, std::size_t count);

/// Lets threads that have run out of instances score parts of the others' batches, so that one
/// hard instance uses every core. Scores do not depend on their batch, so results stay the same.
class SharedScoring {
 public:
  explicit SharedScoring(int threads) : searching_(threads) {}

  /// Scores `queries`, with help if there is any.
  void score(Heuristic& heuristic, std::span<const Query> queries);

  /// Each thread calls this once it has no search left. Returns when none has.
  void help(Heuristic* heuristic);

 private:
  struct Job {
    std::atomic<std::size_t> unfinished{0};
    std::exception_ptr failure;
  };
  struct Part {
    Query query;
    Job* job;
  };

  void post(std::span<const Query> queries, std::size_t part_size, Job& job);
  bool score_one_part(Heuristic& heuristic);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Part> parts_;
  std::atomic<std::size_t> waiting_parts_{0};
  std::atomic<int> searching_;
  std::atomic<std::size_t> helpers_{0};
};

}  // namespace crtr
