#include "pipeline.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "cluster.h"
#include "core/stopwatch.h"
#include "crtr/error.h"
#include "messages.h"
#include "search/stoppable.h"
#include "signals.h"

namespace crtr::cli {
namespace {

constexpr std::size_t kChunkPerRank = 1024;

void check_signal() {
  if (caught_signal() != 0) throw Stopped{};
}

/// The result of an instance that is invalid, unsolvable or solved already.
std::optional<Result> result_without_search(const Domain& domain, const Instance& instance) {
  if (!instance.error.empty()) return Result{.status = Status::invalid, .reason = instance.error};
  if (domain.is_goal(instance.problem, instance.problem.start))
    return Result{.status = Status::solved, .nodes = 1};
  auto reason = domain.why_unsolvable(instance.problem);
  if (!reason) return std::nullopt;
  return Result{.status = Status::unsolvable, .reason = std::move(*reason)};
}

/// The leader's message. The others may wait long for it, while it reads or finishes a search.
std::string broadcast(const std::string& message) {
  cluster().wait_for_all();
  return cluster().gather(message)[0];
}

}  // namespace

void Pipeline::run(const std::function<void(const OnInstance&)>& produce) {
  if (!cluster().leads()) return follow();
  std::vector<Entry> chunk;
  try {
    produce([&](Instance instance) {
      check_signal();
      std::optional<Result> result = result_without_search(job_.domain, instance);
      chunk.push_back({std::move(instance), std::move(result)});
      if (chunk.size() == kChunkPerRank * cluster().count()) solve_chunk(std::exchange(chunk, {}));
    });
  } catch (const Error&) {
    solve_chunk(std::move(chunk));
    throw;
  }
  solve_chunk(std::move(chunk));
  broadcast("");
  if (model_failure_) std::rethrow_exception(model_failure_);
}

void Pipeline::solve_chunk(std::vector<Entry> chunk) {
  const auto example = std::ranges::find_if(chunk, [&](const Entry& entry) {
    if (!entry.result) return true;
    if (entry.result->status == Status::invalid) return false;
    return job_.always_opens_model ||
           (entry.result->status == Status::solved && !job_.options.model.empty());
  });
  if (example != chunk.end()) open_model(example->instance.problem);
  if (model_failure_) std::erase_if(chunk, [](const Entry& entry) { return !entry.result; });
  taken_ += chunk.size();

  const Stopwatch clock;
  const double before = seconds_;
  const std::vector<Problem> own = deal(chunk);
  std::size_t next = 0;
  report(chunk, next);
  auto entry = chunk.begin();
  search(own, [&](std::size_t /*index*/, const Result& result) {
    entry = std::ranges::find(entry, chunk.end(), 0, &Entry::rank);
    (entry++)->result = result;
    seconds_ = before + clock.seconds();
    report(chunk, next);
  });
  while (next < chunk.size()) {
    check_signal();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    seconds_ = before + clock.seconds();
    report(chunk, next);
  }
}

void Pipeline::open_model(const Problem& example) {
  if (solver_ || model_failure_) return;
  example_ = example;
  try {
    solver_.emplace(job_.domain, example, job_.options, job_.find_model());
  } catch (const Error&) {
    model_failure_ = std::current_exception();
  }
}

/// Returns the leader's own share. The message starts with the example, so that every rank sizes
/// an untrained model alike.
std::vector<Problem> Pipeline::deal(std::vector<Entry>& chunk) const {
  const bool shared = cluster().count() > 1;
  std::vector<Problem> own;
  std::string message;
  pack(example_, message);
  int dealt = 0;
  for (Entry& entry : chunk) {
    if (entry.result) continue;
    entry.rank = dealt++ % cluster().count();
    if (entry.rank == 0) own.push_back(entry.instance.problem);
    if (shared) pack(entry.instance.problem, message);
  }
  if (shared && dealt > 1) broadcast(message);
  return own;
}

void Pipeline::report(std::vector<Entry>& chunk, std::size_t& next) {
  for (; next < chunk.size(); ++next) {
    Entry& entry = chunk[next];
    if (entry.rank > 0) {
      if (const auto message = cluster().receive_from(entry.rank))
        entry.result = unpack_result(*message);
    }
    if (!entry.result) return;
    job_.on_result(entry.instance, *entry.result);
    entry.result.reset();
    bar_.show(++reported_, taken_);
  }
}

void Pipeline::search(std::span<const Problem> problems,
                      const std::function<void(std::size_t, const Result&)>& on_result) const {
  if (problems.empty()) return;
  solve(job_.domain, problems,
        Stoppable::factory(solver_->heuristic, [] { return caught_signal() != 0; }),
        solver_->settings, own_threads(job_.options.threads), on_result);
}

void Pipeline::follow() {
  for (std::string message = broadcast(""); !message.empty(); message = broadcast("")) {
    std::vector<Problem> all = unpack_problems(message);
    open_model(all[0]);
    if (model_failure_) std::rethrow_exception(model_failure_);
    std::vector<Problem> own;
    for (std::size_t i = 1 + cluster().rank(); i < all.size(); i += cluster().count())
      own.push_back(std::move(all[i]));
    search(own, [](std::size_t /*index*/, const Result& result) {
      cluster().send_to_leader(pack(result));
    });
  }
}

}  // namespace crtr::cli
