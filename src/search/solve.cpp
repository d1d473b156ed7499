#include "search/solve.h"

#include <algorithm>
#include <list>
#include <thread>
#include <utility>

#include "core/stopwatch.h"
#include "core/watch.h"
#include "crtr/error.h"
#include "search/frontier/passes.h"
#include "search/improver.h"
#include "search/result_queue.h"
#include "search/shared_scoring.h"
#include "search/table.h"

namespace crtr {
namespace {

constexpr std::size_t kSmallestSlice = 64;
constexpr std::size_t kLargestSlice = 4096;
constexpr std::size_t kMostRatingsInSlice = 1 << 18;
constexpr double kSliceSeconds = 0.02;

/// One thread's searches. Small ones advance together, so that their states share a batch.
class Worker {
 public:
  Worker(const Rules& rules, const Guidance& guidance, const Workload& workload,
         const SearchSettings& settings, Heuristic& heuristic, ResultQueue& queue,
         SharedScoring& scoring, MemoryMeter& memory, Crew crew)
      : rules_(rules),
        guidance_(guidance),
        workload_(workload),
        settings_(settings),
        heuristic_(heuristic),
        queue_(queue),
        scoring_(scoring),
        memory_(memory),
        crew_(std::move(crew)) {}

  void run() {
    if (runs_alone(settings_) || std::ranges::any_of(workload_.problems, is_large))
      return solve_in_turn();
    while (!queue_.failed()) {
      const Stopwatch round;
      const std::size_t states = gather_queries();
      if (states == 0) return;
      score(queries_);
      for (Task& task : tasks_) task.search.accept();
      // Each search is charged for its share of the round.
      const double seconds = round.seconds() - std::exchange(seconds_apart_, 0);
      auto query = queries_.begin();
      for (Task& task : tasks_) {
        const double share = static_cast<double>((query++)->count()) / static_cast<double>(states);
        task.search.result().seconds += seconds * share;
      }
    }
  }

 private:
  struct Task {
    Task(std::size_t problem, const Worker& worker)
        : index(problem),
          search(worker.rules_, worker.workload_.problems[problem], worker.settings_,
                 worker.heuristic_) {}
    std::size_t index;
    FrontierSearch search;
  };

  /// Delivers the outcome of `work` on one instance.
  void attempt(std::size_t index, const std::function<void(Attempt&)>& work) {
    const auto in_turn = [&](const Workload::OnResult& hear) -> std::function<void(const Result&)> {
      if (!hear) return nullptr;
      return [&](const Result& so_far) { queue_.in_turn([&] { hear(index, so_far); }); };
    };
    Attempt own(rules_, guidance_, workload_.problems[index], settings_, memory_,
                workload_.target_of ? workload_.target_of(index) : std::nullopt,
                {in_turn(workload_.on_progress), in_turn(workload_.on_plan)}, crew_);
    if (index < workload_.seconds_to_read.size()) own.charge(workload_.seconds_to_read[index]);
    const bool is_whole = queue_.attempt([&] {
      own.run([&] {
        work(own);
        own.explain_or_doubt();
      });
    });
    if (!is_whole && !workload_.reports_stopped) return;
    if (!is_whole) own.end(Status::gave_up, kWasStopped);
    const Unwatched last_words;
    queue_.deliver(index, own.result());
  }

  void solve_in_turn() {
    while (!queue_.failed()) {
      const std::optional<std::size_t> index = queue_.take();
      if (!index) return;
      attempt(*index, [&](Attempt& own) {
        try {
          solve_alone(own);
        } catch (const InvalidProblem& error) {
          own.end(Status::invalid, error.what());
        }
      });
    }
  }

  void solve_alone(Attempt& own) {
    const Problem& problem = own.problem();
    if (rules_.is_goal(problem, problem.start)) {
      own.add({.status = Status::solved, .nodes = 1});
      // Under a metric, doing more may pay.
      if (own.is_free() || (own.has_plan() && !settings_.improve)) return;
    }
    if (const auto reason = rules_.why_unsolvable(problem))
      return own.end(Status::unsolvable, *reason);
    const Score score_one = [&](const Query& query) { score({&query, 1}); };
    const SearchKind& kind = kind_of(settings_.algorithm);
    if (settings_.improve && !kind.improves) return improve(own, heuristic_, score_one);
    kind.find_plan(own, heuristic_, score_one);
  }

  /// A large round goes in slices, which bound the heuristic's own buffers and the wait for a stop.
  void score(std::span<const Query> queries) {
    const std::size_t least =
        is_large(*queries[0].problem) ? 2 : std::max(heuristic_.efficient_batch(), kSmallestSlice);
    if (std::ranges::all_of(queries, [&](const Query& query) { return query.count() <= least; }))
      return scoring_.score(heuristic_, queries);
    for (const Query& query : queries) {
      const std::size_t most = std::min(kLargestSlice, kMostRatingsInSlice / query.per_state);
      for (std::size_t first = 0; first < query.count();) {
        check_stop();
        slice_ = std::max(least, std::min(slice_, most));
        const Query part = part_of(query, first, std::min(slice_, query.count() - first));
        const Stopwatch clock;
        scoring_.score(heuristic_, {&part, 1});
        first += part.count();
        if (part.count() == slice_)
          slice_ = clock.seconds() < kSliceSeconds ? 2 * slice_ : slice_ / 2;
      }
    }
  }

  std::size_t gather_queries() {
    const std::size_t full = heuristic_.efficient_batch();
    const std::size_t most_searches = std::clamp<std::size_t>(full / 8, 12, 128);
    queries_.clear();
    std::size_t states = 0;
    for (auto task = tasks_.begin();;) {
      if (task == tasks_.end()) {
        if (states >= full || tasks_.size() >= most_searches || !start_next()) return states;
        task = std::prev(tasks_.end());
      }
      if (const auto query = task->search.propose()) {
        queries_.push_back(*query);
        states += query->count();
        ++task;
      } else {
        task = finish(task);
      }
    }
  }

  /// Starts the next problem that may have a plan, and that the heuristic can rate.
  bool start_next() {
    while (const auto index = queue_.take()) {
      if (auto reason = rules_.why_unsolvable(workload_.problems[*index])) {
        queue_.deliver(*index, {.status = Status::unsolvable, .reason = std::move(*reason)});
        continue;
      }
      try {
        const Stopwatch starting;
        Result& result = tasks_.emplace_back(*index, *this).search.result();
        result.seconds = starting.seconds();
        seconds_apart_ += result.seconds;
        return true;
      } catch (const Error& error) {
        queue_.deliver(*index, {.status = Status::invalid, .reason = error.what()});
      }
    }
    return false;
  }

  /// Returns the task after it.
  std::list<Task>::iterator finish(std::list<Task>::iterator task) {
    const Stopwatch finishing;
    const std::size_t index = task->index;
    Result result = std::move(task->search.result());
    task = tasks_.erase(task);  // The shortener gets the tree's memory.
    attempt(index, [&](Attempt& own) {
      own.charge(result.seconds);
      own.add(std::move(result));
      finish_plan(own);
    });
    seconds_apart_ += finishing.seconds();
    return task;
  }

  const Rules& rules_;
  const Guidance& guidance_;
  const Workload& workload_;
  const SearchSettings& settings_;
  Heuristic& heuristic_;
  ResultQueue& queue_;
  SharedScoring& scoring_;
  MemoryMeter& memory_;
  Crew crew_;
  std::list<Task> tasks_;
  std::vector<Query> queries_;
  std::size_t slice_ = 0;
  double seconds_apart_ = 0;  ///< Spent this round on starting and finishing single searches.
};

}  // namespace

bool runs_alone(const SearchSettings& settings) {
  constexpr std::int64_t kLargestSharedBudget = 100000;
  return !kind_of(settings.algorithm).goes_in_rounds || settings.budget > kLargestSharedBudget ||
         settings.seconds > 0;
}

void solve(const Rules& rules, const Guidance& guidance, const Workload& workload,
           const HeuristicFactory& make_heuristic, const SearchSettings& settings, int threads) {
  settings.check();
  threads = thread_count(threads);
  Crew crew{1, make_heuristic};
  if (kind_of(settings.algorithm).is_anytime && !workload.problems.empty()) {
    const int workers = static_cast<int>(std::min<std::size_t>(threads, workload.problems.size()));
    // Only under a time limit, since otherwise results must not depend on the threads.
    if (settings.seconds > 0) crew.threads = threads / workers;
    threads = workers;
  }
  ResultQueue queue(workload.problems.size(), workload.on_result);
  MemoryMeter memory(settings.memory_mb, workload.megabytes_to_read);
  SharedScoring scoring(threads);
  const auto work = [&] {
    std::unique_ptr<Heuristic> heuristic;
    Watch others([&] { return queue.failed(); });
    queue.attempt([&] {
      heuristic = make_heuristic();
      Worker(rules, guidance, workload, settings, *heuristic, queue, scoring, memory, crew).run();
    });
    queue.attempt([&] { scoring.help(queue.failed() ? nullptr : heuristic.get()); });
  };
  {
    std::vector<std::jthread> others;
    for (int thread = 1; thread < threads; ++thread) others.emplace_back(work);
    work();
  }
  queue.rethrow_failure();
}

void solve(const Domain& domain, std::span<const Problem> problems,
           const HeuristicFactory& make_heuristic, const SearchSettings& settings, int threads,
           const std::function<void(std::size_t, const Result&)>& on_result) {
  solve(domain, domain,
        {.problems = problems, .on_result = on_result, .reports_stopped = settings.improve},
        make_heuristic, settings, threads);
}

std::vector<Result> solve(const Domain& domain, std::span<const Problem> problems,
                          const HeuristicFactory& make_heuristic, const SearchSettings& settings,
                          int threads) {
  std::vector<Result> results;
  solve(domain, problems, make_heuristic, settings, threads,
        [&](std::size_t /*index*/, const Result& result) { results.push_back(result); });
  return results;
}

}  // namespace crtr
