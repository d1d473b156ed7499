#include "search/shared_scoring.h"

#include <algorithm>
#include <thread>

#include "core/stopwatch.h"
#include "core/watch.h"

namespace crtr {
namespace {

constexpr std::size_t kLargestPart = 192;
/// Waking a thread takes longer than a small round, so helpers stay awake between rounds.
constexpr double kSpinSeconds = 1e-3;

}  // namespace

Query part_of(const Query& query, std::size_t first, std::size_t count) {
  const std::size_t size = query.problem->start.size();
  return {query.problem, query.goal, query.states.subspan(first * size, count * size),
          query.distances.subspan(first * query.per_state, count * query.per_state),
          query.per_state};
}

void SharedScoring::score(Heuristic& heuristic, std::span<const Query> queries) {
  const std::size_t threads = helpers_ + 1;
  std::size_t states = 0;
  for (const Query& query : queries) states += query.count();
  if (threads == 1 || states < 2) return heuristic.score(queries);

  Job job;
  const std::size_t largest = std::max(kLargestPart, heuristic.efficient_batch());
  post(queries, std::min(largest, (states + threads - 1) / threads), job);
  while (job.unfinished > 0) {
    if (!score_one_part(heuristic)) std::this_thread::yield();
  }
  if (job.failure) std::rethrow_exception(job.failure);
}

void SharedScoring::post(std::span<const Query> queries, std::size_t part_size, Job& job) {
  const std::scoped_lock lock(mutex_);
  for (const Query& query : queries) {
    for (std::size_t first = 0; first < query.count(); first += part_size) {
      const std::size_t count = std::min(part_size, query.count() - first);
      parts_.push_back({part_of(query, first, count), &job});
      ++job.unfinished;
    }
  }
  waiting_parts_ = parts_.size();
  changed_.notify_all();
}

bool SharedScoring::score_one_part(Heuristic& heuristic) {
  if (waiting_parts_ == 0) return false;
  std::unique_lock lock(mutex_);
  if (parts_.empty()) return false;
  const Part part = parts_.back();
  parts_.pop_back();
  waiting_parts_ = parts_.size();
  lock.unlock();
  try {
    const Unwatched for_another_search;
    heuristic.score({&part.query, 1});
  } catch (...) {
    lock.lock();
    part.job->failure = std::current_exception();
  }
  --part.job->unfinished;
  return true;
}

void SharedScoring::help(Heuristic* heuristic) {
  {
    const std::scoped_lock lock(mutex_);
    --searching_;
    changed_.notify_all();
  }
  if (heuristic == nullptr) return;
  ++helpers_;
  for (Stopwatch idle; searching_ > 0;) {
    check_stop();
    if (score_one_part(*heuristic)) {
      idle = {};
    } else if (idle.seconds() < kSpinSeconds) {
      std::this_thread::yield();
    } else {
      std::unique_lock lock(mutex_);
      const auto has_news = [&] { return !parts_.empty() || searching_ == 0; };
      if (changed_.wait_for(lock, std::chrono::milliseconds(20), has_news)) idle = {};
    }
  }
}

}  // namespace crtr
