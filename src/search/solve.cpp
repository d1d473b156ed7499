#include <sched.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <stdexcept>
#include <thread>
#include <utility>

#include "core/stopwatch.h"
#include "core/watch.h"
#include "crtr/error.h"
#include "search/improver.h"
#include "search/lazy/lazy_search.h"
#include "search/ledger.h"
#include "search/search.h"
#include "search/shared_scoring.h"
#include "search/shorten.h"

namespace crtr {
namespace {

constexpr std::size_t kSmallestSlice = 64;
constexpr std::size_t kLargestSlice = 4096;
constexpr std::size_t kMostRatingsInSlice = 1 << 18;
constexpr double kSliceSeconds = 0.02;

/// One thread's searches, advanced together so that their states share a batch.
class Worker {
 public:
  Worker(const Domain& domain, std::span<const Problem> problems, const SearchSettings& settings,
         Heuristic& heuristic, Ledger& ledger, SharedScoring& scoring)
      : domain_(domain),
        problems_(problems),
        settings_(settings),
        heuristic_(heuristic),
        ledger_(ledger),
        scoring_(scoring) {}

  void run() {
    if (settings_.improve) return improve_each();
    if (settings_.algorithm == Algorithm::lazy) return search_each_lazily();
    if (settings_.seconds > 0) return run_against_the_clock();
    while (!ledger_.failed()) {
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
          search(worker.domain_, worker.problems_[problem], worker.settings_, worker.heuristic_) {}
    std::size_t index;
    Search search;
  };

  /// One search at a time, since its time is its own.
  void run_against_the_clock() {
    while (!ledger_.failed() && start_next()) {
      Search& search = tasks_.back().search;
      const Stopwatch clock;
      const bool ended = run_within(settings_.seconds - search.result().seconds, [&] {
        while (const auto query = search.propose()) {
          score({&*query, 1});
          search.accept();
        }
      });
      if (!ended) search.give_up("the time is up");
      search.result().seconds += clock.seconds();
      finish(tasks_.begin());
    }
  }

  void search_each_lazily() {
    solve_each([&](const Problem& problem) {
      LazySearch search(domain_, problem, settings_, heuristic_);
      run_within(
          settings_.seconds > 0 ? settings_.seconds - domain_.seconds_to_read(problem) : HUGE_VAL,
          [&] { search.run(); });
      return search.result();
    });
  }

  void improve_each() {
    solve_each([&](const Problem& problem) {
      Improver improver(domain_, problem, settings_, heuristic_,
                        [&](const Query& query) { score({&query, 1}); });
      ledger_.attempt([&] { improver.run(); });
      if (ledger_.failed() && improver.result().status == Status::gave_up)
        improver.result().reason = "it was stopped";
      return std::move(improver.result());
    });
  }

  void solve_each(const std::function<Result(const Problem&)>& solve_one) {
    while (!ledger_.failed()) {
      const std::optional<std::size_t> index = take_next([&](const Problem& problem) {
        // Only to learn whether it can be rated. One that repeats the adviser can rate any.
        if (!heuristic_.repeats_adviser()) heuristic_.take_goal(problem);
      });
      if (!index) return;
      const Stopwatch clock;
      Result result = solve_one(problems_[*index]);
      result.seconds = clock.seconds() + domain_.seconds_to_read(problems_[*index]);
      const Unwatched last_words;
      deliver(*index, std::move(result));
    }
  }

  /// A large round goes in slices, which bound the heuristic's own buffers and the wait for a stop.
  void score(std::span<const Query> queries) {
    const std::size_t least = std::max(heuristic_.efficient_batch(), kSmallestSlice);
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
    const bool alone = Search::runs_alone(settings_);
    const std::size_t full = heuristic_.efficient_batch();
    const std::size_t most_searches = alone ? 1 : std::clamp<std::size_t>(full / 8, 12, 128);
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

  bool start_next() {
    const auto start = [&](const Problem& problem) {
      const Stopwatch starting;
      Result& result = tasks_.emplace_back(&problem - problems_.data(), *this).search.result();
      result.seconds = starting.seconds();
      seconds_apart_ += result.seconds;
      result.seconds += domain_.seconds_to_read(problem);
    };
    return take_next(start).has_value();
  }

  /// The next problem that may have a plan, and for which `start` throws no Error.
  std::optional<std::size_t> take_next(const std::function<void(const Problem&)>& start) {
    while (const auto index = ledger_.take()) {
      if (auto reason = domain_.why_unsolvable(problems_[*index])) {
        ledger_.deliver(*index, {.status = Status::unsolvable, .reason = std::move(*reason)});
        continue;
      }
      try {
        start(problems_[*index]);
        return index;
      } catch (const Error& error) {
        ledger_.deliver(*index, {.status = Status::invalid, .reason = error.what()});
      }
    }
    return std::nullopt;
  }

  /// Returns the task after it.
  std::list<Task>::iterator finish(std::list<Task>::iterator task) {
    const Stopwatch finishing;
    const std::size_t index = task->index;
    const Problem& problem = problems_[index];
    Result result = std::move(task->search.result());
    task = tasks_.erase(task);  // The shortener gets the tree's memory.
    if (const std::int64_t room = shortener_room(settings_, problem);
        room > 0 && result.status == Status::solved)
      result.plan = shorten(domain_, problem, std::move(result.plan), room);
    result.seconds += finishing.seconds();
    deliver(index, std::move(result));
    seconds_apart_ += finishing.seconds();
    return task;
  }

  void deliver(std::size_t index, Result result) {
    if (const Problem& problem = problems_[index]; result.status == Status::solved) {
      if (!domain_.is_goal(problem, end_of(domain_, problem, result.plan)))
        throw std::logic_error("search returned a plan that does not reach the goal");
      result.cost = plan_cost(domain_, problem, result.plan);
    }
    ledger_.deliver(index, std::move(result));
  }

  const Domain& domain_;
  std::span<const Problem> problems_;
  const SearchSettings& settings_;
  Heuristic& heuristic_;
  Ledger& ledger_;
  SharedScoring& scoring_;
  std::list<Task> tasks_;
  std::vector<Query> queries_;
  std::size_t slice_ = 0;
  double seconds_apart_ = 0;  ///< Spent this round on starting and finishing single searches.
};

}  // namespace

void solve(const Domain& domain, std::span<const Problem> problems,
           const HeuristicFactory& make_heuristic, const SearchSettings& settings, int threads,
           const std::function<void(std::size_t, const Result&)>& on_result) {
  settings.check();
  threads = thread_count(threads);
  Ledger ledger(problems.size(), on_result);
  SharedScoring scoring(threads);
  const auto work = [&] {
    std::unique_ptr<Heuristic> heuristic;
    Watch others([&] { return ledger.failed(); });
    ledger.attempt([&] {
      heuristic = make_heuristic();
      Worker(domain, problems, settings, *heuristic, ledger, scoring).run();
    });
    ledger.attempt([&] { scoring.help(ledger.failed() ? nullptr : heuristic.get()); });
  };
  {
    std::vector<std::jthread> others;
    for (int thread = 1; thread < threads; ++thread) others.emplace_back(work);
    work();
  }
  ledger.rethrow_failure();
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
