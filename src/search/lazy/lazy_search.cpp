#include "search/lazy/lazy_search.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"
#include "domain/replay.h"
#include "search/lazy/sub_search.h"
#include "search/shorten.h"

namespace crtr {
namespace {

/// Work that brought no progress counts this many times more against a sub-search's turn.
constexpr std::uint64_t kIdlePenalty = 3;
/// After the lookahead heuristic has a plan, the heuristic may take this many times the work to
/// beat it.
constexpr std::uint64_t kSecondChance = 6;
constexpr std::uint64_t kLeastIdleWork = 5'000'000;
constexpr std::uint64_t kLeastWork = 100'000'000;
/// The shortener's budget is meant for states whose children take about so many bytes, where making
/// one counts as some more.
constexpr std::int64_t kUsualBytes = 12'000;
constexpr std::int64_t kBytesPerChild = 400;
constexpr std::size_t kSampledStates = 16;

class LazySearch {
 public:
  LazySearch(Attempt& attempt, Heuristic& heuristic)
      : attempt_(attempt),
        rules_(attempt.rules()),
        problem_(attempt.problem()),
        settings_(attempt.settings()),
        heuristic_(heuristic) {}

  void run();

 private:
  void race();
  SubSearch* next_search() const;
  std::optional<std::string_view> limit_reached() const;
  void retire(const SubSearch& search);
  void take_plan_of(const SubSearch& search, NodeId goal);
  void note_detours(const SubSearch& search, NodeId goal);
  void shorten_best();

  Attempt& attempt_;
  const Rules& rules_;
  const Problem& problem_;
  const SearchSettings& settings_;
  Heuristic& heuristic_;
  std::unique_ptr<LookaheadHeuristic> lookahead_;
  std::vector<std::unique_ptr<SubSearch>> searches_;
  const SubSearch* by_model_ = nullptr;
  std::optional<std::uint64_t> work_to_plan_;
  Result outcome_;  ///< With the counts of the sub-searches that have ended. Plans go straight to
                    ///< the attempt.
};

void LazySearch::run() {
  const auto wind_up = [&] {
    while (!searches_.empty()) retire(*searches_[0]);
    lookahead_.reset();
    attempt_.add(std::move(outcome_));
  };
  try {
    race();
  } catch (const Stopped&) {
    wind_up();
    throw;
  }
  wind_up();
  if (!attempt_.has_plan()) return;
  shorten_best();
  attempt_.translate(shortener_room(settings_, problem_));
}

void LazySearch::race() {
  lookahead_ = attempt_.guidance().lookahead_heuristic(problem_);
  if (!lookahead_ || !heuristic_.repeats_lookahead()) {
    searches_.push_back(model_search(rules_, problem_, heuristic_, lookahead_.get()));
    by_model_ = searches_[0].get();
  }
  if (lookahead_) searches_.push_back(lookahead_search(rules_, problem_, *lookahead_));
  // If a plan is found and the attempt does not get it, there was no time to replay it.
  outcome_.reason = kOutOfTime;
  while (SubSearch* search = next_search()) {
    check_stop();
    if (const auto goal = search->goal()) {
      take_plan_of(*search, *goal);
    } else if (const auto limit = limit_reached()) {
      outcome_.reason = *limit;
      return;
    } else if (!search->step()) {
      if (work_to_plan_) return;
      outcome_.status = search->is_complete() ? Status::unsolvable : Status::gave_up;
      outcome_.reason =
          search->is_complete() ? "no reachable state is a goal" : "the search reached a dead end";
      return;
    }
  }
}

SubSearch* LazySearch::next_search() const {
  if (searches_.empty()) return nullptr;
  SubSearch* search =
      std::ranges::min_element(searches_, {}, [](const std::unique_ptr<SubSearch>& each) {
        return each->goal() ? 0 : each->work() + kIdlePenalty * each->idle_work();
      })->get();
  if (!work_to_plan_ || search->goal()) return search;
  const std::uint64_t most = *work_to_plan_ * (search == by_model_ ? kSecondChance : 1);
  const bool has_hope = search->idle_work() < std::max(*work_to_plan_ / 2, kLeastIdleWork) &&
                        search->work() < std::max(most, kLeastWork);
  return has_hope ? search : nullptr;
}

std::optional<std::string_view> LazySearch::limit_reached() const {
  std::int64_t nodes = outcome_.nodes;
  std::size_t bytes = 0;
  for (const auto& search : searches_) {
    nodes += std::ssize(search->tree());
    bytes += search->bytes();
  }
  attempt_.note_nodes(nodes);
  if (nodes >= settings_.budget) return kOutOfNodes;
  if (static_cast<double>(bytes) > settings_.memory_mb * (1 << 20)) return kOutOfMemory;
  return std::nullopt;
}

void LazySearch::retire(const SubSearch& search) {
  outcome_.nodes += std::ssize(search.tree());
  outcome_.expanded += search.expanded();
  outcome_.evaluated += search.evaluated();
  std::erase_if(searches_,
                [&](const std::unique_ptr<SubSearch>& each) { return each.get() == &search; });
}

void LazySearch::take_plan_of(const SubSearch& search, NodeId goal) {
  const Plan plan = search.tree().plan_to(goal);
  if (&search == by_model_) note_detours(search, goal);
  work_to_plan_ = search.work();
  retire(search);
  attempt_.offer(plan);
  if (settings_.shortener_budget() > 0) attempt_.offer(rules_.cancel_moves(problem_, plan));
}

/// Nodes are numbered as their turn comes, so one off the plan went before the plan's next.
void LazySearch::note_detours(const SubSearch& search, NodeId goal) {
  const Tree& tree = search.tree();
  const std::vector<NodeId> path = tree.path_to(goal);
  Rng rng(tree.size());
  for (int tries = 0; tries < settings_.detours && goal > 0; ++tries) {
    const auto node = static_cast<NodeId>(rng.below(goal));
    const NodeId waiting = *std::ranges::lower_bound(path, node);
    if (node != waiting && std::isfinite(tree.link(node).estimate))
      outcome_.detours.push_back({tree.copy_of(waiting), tree.copy_of(node)});
  }
}

void LazySearch::shorten_best() {
  const Plan& plan = attempt_.plan();
  if (settings_.shortener_budget() == 0) return;
  int moves = 0;
  std::size_t time = 0;
  for_each_state(rules_, problem_, plan, [&](StateView state) {
    if (time++ % (1 + (plan.size() + 1) / kSampledStates) == 0)
      moves = std::max(moves, rules_.moves_in(problem_, state));
  });
  const std::int64_t bytes =
      std::max(moves * (std::ssize(problem_.start) + kBytesPerChild), kUsualBytes);
  const std::int64_t room = shortener_room(settings_, problem_) * kUsualBytes / bytes;
  // With less, it could not even look beside each state of the plan.
  if (room > std::ssize(plan)) attempt_.offer(shorten(rules_, problem_, plan, room));
}

}  // namespace

void search_lazily(Attempt& attempt, Heuristic& heuristic, const Score& /*score*/) {
  try {
    // Only to learn whether it can be rated. One that repeats the lookahead heuristic can rate any.
    if (!heuristic.repeats_lookahead()) heuristic.take_goal(attempt.problem());
  } catch (const Error& error) {
    return attempt.end(Status::invalid, error.what());
  }
  LazySearch(attempt, heuristic).run();
}

}  // namespace crtr
