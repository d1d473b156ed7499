#include <sched.h>

#include <algorithm>
#include <list>
#include <map>
#include <stdexcept>
#include <thread>
#include <utility>

#include "core/stopwatch.h"
#include "crtr/error.h"
#include "search/search.h"
#include "search/shared_scoring.h"

namespace crtr {
namespace {

/// Searches that may grow past this run one to a thread, to bound memory.
constexpr std::int64_t kLargestSharedBudget = 100000;

/// Hands out problems, and delivers their results in order.
class Ledger {
 public:
  using Callback = std::function<void(std::size_t, const Result&)>;

  Ledger(std::size_t count, const Callback& on_result) : count_(count), on_result_(on_result) {}

  std::optional<std::size_t> take() {
    const std::size_t index = next_++;
    return index < count_ ? std::optional(index) : std::nullopt;
  }

  void deliver(std::size_t index, Result result) {
    const std::scoped_lock lock(mutex_);
    finished_.emplace(index, std::move(result));
    while (!failed_ && !finished_.empty() && finished_.begin()->first == delivered_) {
      const auto entry = finished_.extract(finished_.begin());
      on_result_(entry.key(), entry.mapped());
      ++delivered_;
    }
  }

  void record_failure() {
    const std::scoped_lock lock(mutex_);
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }
  bool failed() const { return failed_; }
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::size_t count_;
  const Callback& on_result_;
  std::atomic<std::size_t> next_{0};
  std::atomic<bool> failed_{false};
  std::mutex mutex_;
  std::map<std::size_t, Result> finished_;
  std::size_t delivered_ = 0;
  std::exception_ptr failure_;
};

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
    while (!ledger_.failed()) {
      const Stopwatch round;
      const std::size_t states = gather_queries();
      if (states == 0) return;
      scoring_.score(heuristic_, queries_);
      for (Task& task : tasks_) task.search.accept();
      // Each search is charged for its share of the round.
      const double seconds = round.seconds() - std::exchange(seconds_apart_, 0);
      auto query = queries_.begin();
      for (Task& task : tasks_) {
        const double share = static_cast<double>((query++)->count()) / static_cast<double>(states);
        const double used = task.search.result().seconds += seconds * share;
        if (settings_.seconds > 0 && used >= settings_.seconds)
          task.search.give_up("the time is up");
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

  std::size_t gather_queries() {
    const bool alone = settings_.seconds > 0 || settings_.budget > kLargestSharedBudget;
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
        finish(*task);
        task = tasks_.erase(task);
      }
    }
  }

  bool start_next() {
    while (const auto index = ledger_.take()) {
      if (auto reason = domain_.why_unsolvable(problems_[*index])) {
        ledger_.deliver(*index, {.status = Status::unsolvable, .reason = std::move(*reason)});
        continue;
      }
      try {
        const Stopwatch starting;
        Result& result = tasks_.emplace_back(*index, *this).search.result();
        result.seconds = starting.seconds();
        seconds_apart_ += result.seconds;
        return true;
      } catch (const Error& error) {
        ledger_.deliver(*index, {.status = Status::invalid, .reason = error.what()});
      }
    }
    return false;
  }

  void finish(Task& task) {
    const Stopwatch finishing;
    const Problem& problem = problems_[task.index];
    Result& result = task.search.result();
    if (result.status == Status::solved) {
      if (const std::int64_t budget = settings_.shortener_budget(); budget > 0) {
        result.plan = shorten(domain_, problem, std::move(result.plan), budget);
      }
      if (!domain_.is_goal(problem, end_of(domain_, problem, result.plan))) {
        throw std::logic_error("search returned a plan that does not reach the goal");
      }
    }
    result.seconds += finishing.seconds();
    ledger_.deliver(task.index, std::move(result));
    seconds_apart_ += finishing.seconds();
  }

  const Domain& domain_;
  std::span<const Problem> problems_;
  const SearchSettings& settings_;
  Heuristic& heuristic_;
  Ledger& ledger_;
  SharedScoring& scoring_;
  std::list<Task> tasks_;
  std::vector<Query> queries_;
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
    try {
      heuristic = make_heuristic();
      Worker(domain, problems, settings, *heuristic, ledger, scoring).run();
    } catch (...) {
      ledger.record_failure();
    }
    scoring.help(heuristic.get());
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
