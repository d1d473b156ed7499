#include "search/lazy/lazy_search.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"
#include "domains/replay.h"
#include "search/lazy/lane.h"
#include "search/shorten.h"

namespace crtr {
namespace {

/// Work that brought no progress counts this many times more against a lane's turn.
constexpr std::uint64_t kIdlePenalty = 3;
/// After the adviser has a plan, the heuristic may take this many times the work to beat it.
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
        domain_(attempt.domain()),
        problem_(attempt.problem()),
        settings_(attempt.settings()),
        heuristic_(heuristic) {}

  void run();

 private:
  void race();
  Lane* next_lane() const;
  std::optional<std::string_view> limit_reached() const;
  void retire(const Lane& lane);
  void take_plan_of(const Lane& lane, NodeId goal);
  void note_detours(const Lane& lane, NodeId goal);
  void shorten_best();

  Attempt& attempt_;
  const Domain& domain_;
  const Problem& problem_;
  const SearchSettings& settings_;
  Heuristic& heuristic_;
  std::unique_ptr<Adviser> adviser_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  const Lane* descending_ = nullptr;
  std::optional<std::uint64_t> work_to_plan_;
  Result outcome_;  ///< With the counts of the lanes that have ended. Plans go straight to the
                    ///< attempt.
};

void LazySearch::run() {
  const auto wind_up = [&] {
    while (!lanes_.empty()) retire(*lanes_[0]);
    adviser_.reset();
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
  adviser_ = domain_.adviser(problem_);
  if (!adviser_ || !heuristic_.repeats_adviser()) {
    lanes_.push_back(descending_lane(domain_, problem_, heuristic_, adviser_.get()));
    descending_ = lanes_[0].get();
  }
  if (adviser_) lanes_.push_back(advised_lane(domain_, problem_, *adviser_));
  // If a plan is found and the attempt does not get it, there was no time to replay it.
  outcome_.reason = kOutOfTime;
  while (Lane* lane = next_lane()) {
    check_stop();
    if (const auto goal = lane->goal()) {
      take_plan_of(*lane, *goal);
    } else if (const auto limit = limit_reached()) {
      outcome_.reason = *limit;
      return;
    } else if (!lane->step()) {
      if (work_to_plan_) return;
      outcome_.status = lane->is_complete() ? Status::unsolvable : Status::gave_up;
      outcome_.reason =
          lane->is_complete() ? "no reachable state is a goal" : "the search reached a dead end";
      return;
    }
  }
}

Lane* LazySearch::next_lane() const {
  if (lanes_.empty()) return nullptr;
  Lane* lane = std::ranges::min_element(lanes_, {}, [](const std::unique_ptr<Lane>& each) {
                 return each->goal() ? 0 : each->work() + kIdlePenalty * each->idle_work();
               })->get();
  if (!work_to_plan_ || lane->goal()) return lane;
  const std::uint64_t most = *work_to_plan_ * (lane == descending_ ? kSecondChance : 1);
  const bool has_hope = lane->idle_work() < std::max(*work_to_plan_ / 2, kLeastIdleWork) &&
                        lane->work() < std::max(most, kLeastWork);
  return has_hope ? lane : nullptr;
}

std::optional<std::string_view> LazySearch::limit_reached() const {
  std::int64_t nodes = outcome_.nodes;
  std::size_t bytes = 0;
  for (const auto& lane : lanes_) {
    nodes += std::ssize(lane->tree());
    bytes += lane->bytes();
  }
  attempt_.note_nodes(nodes);
  if (nodes >= settings_.budget) return kOutOfNodes;
  if (static_cast<double>(bytes) > settings_.memory_mb * (1 << 20)) return kOutOfMemory;
  return std::nullopt;
}

void LazySearch::retire(const Lane& lane) {
  outcome_.nodes += std::ssize(lane.tree());
  outcome_.expanded += lane.expanded();
  outcome_.evaluated += lane.evaluated();
  std::erase_if(lanes_, [&](const std::unique_ptr<Lane>& each) { return each.get() == &lane; });
}

void LazySearch::take_plan_of(const Lane& lane, NodeId goal) {
  const Plan plan = lane.tree().plan_to(goal);
  if (&lane == descending_) note_detours(lane, goal);
  work_to_plan_ = lane.work();
  retire(lane);
  attempt_.offer(plan);
  if (settings_.shortener_budget() > 0) attempt_.offer(domain_.cancel_moves(problem_, plan));
}

/// Nodes are numbered as their turn comes, so one off the plan went before the plan's next.
void LazySearch::note_detours(const Lane& lane, NodeId goal) {
  const Tree& tree = lane.tree();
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
  for_each_state(domain_, problem_, plan, [&](StateView state) {
    if (time++ % (1 + (plan.size() + 1) / kSampledStates) == 0)
      moves = std::max(moves, domain_.moves_in(problem_, state));
  });
  const std::int64_t bytes =
      std::max(moves * (std::ssize(problem_.start) + kBytesPerChild), kUsualBytes);
  const std::int64_t room = shortener_room(settings_, problem_) * kUsualBytes / bytes;
  // With less, it could not even look beside each state of the plan.
  if (room > std::ssize(plan)) attempt_.offer(shorten(domain_, problem_, plan, room));
}

}  // namespace

void search_lazily(Attempt& attempt, Heuristic& heuristic) {
  try {
    // Only to learn whether it can be rated. One that repeats the adviser can rate any.
    if (!heuristic.repeats_adviser()) heuristic.take_goal(attempt.problem());
  } catch (const Error& error) {
    return attempt.end(Status::invalid, error.what());
  }
  LazySearch(attempt, heuristic).run();
}

}  // namespace crtr
