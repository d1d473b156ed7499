#include "search/lazy/lazy_search.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"
#include "search/search.h"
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

void add_counts(const Lane& lane, Result& result) {
  result.nodes += std::ssize(lane.tree());
  result.expanded += lane.expanded();
  result.evaluated += lane.evaluated();
}

}  // namespace

void LazySearch::run() {
  adviser_ = domain_.adviser(problem_);
  if (!adviser_ || !heuristic_.repeats_adviser()) {
    lanes_.push_back(descending_lane(domain_, problem_, heuristic_, adviser_.get()));
    descending_ = lanes_[0].get();
  }
  if (adviser_) lanes_.push_back(advised_lane(domain_, problem_, *adviser_));
  while (Lane* lane = next_lane()) {
    check_stop();
    if (const auto goal = lane->goal()) {
      take_plan_of(*lane, *goal);
    } else if (const auto limit = limit_reached()) {
      if (!work_to_plan_) best_.reason = *limit;
      break;
    } else if (!lane->step()) {
      if (!work_to_plan_) {
        best_.status = lane->is_complete() ? Status::unsolvable : Status::gave_up;
        best_.reason =
            lane->is_complete() ? "no reachable state is a goal" : "the search reached a dead end";
      }
      break;
    }
  }
  while (!lanes_.empty()) retire(*lanes_[0]);
  if (best_.status == Status::solved) shorten_best();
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
  std::int64_t nodes = best_.nodes;
  std::size_t bytes = 0;
  for (const auto& lane : lanes_) {
    nodes += std::ssize(lane->tree());
    bytes += lane->bytes();
  }
  if (nodes >= settings_.budget) return "the node budget is spent";
  if (static_cast<double>(bytes) > settings_.memory_mb * (1 << 20)) return Search::kOutOfMemory;
  return std::nullopt;
}

Result LazySearch::result() const {
  Result result = best_;
  for (const auto& lane : lanes_) add_counts(*lane, result);
  return result;
}

void LazySearch::retire(const Lane& lane) {
  add_counts(lane, best_);
  std::erase_if(lanes_, [&](const std::unique_ptr<Lane>& each) { return each.get() == &lane; });
}

void LazySearch::take_plan_of(const Lane& lane, NodeId goal) {
  const Plan plan = lane.tree().plan_to(goal);
  if (&lane == descending_) note_detours(lane, goal);
  work_to_plan_ = lane.work();
  retire(lane);
  take(plan);
  if (settings_.shortener_budget() > 0) take(domain_.cancel_moves(problem_, plan));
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
      best_.detours.push_back({tree.copy_of(waiting), tree.copy_of(node)});
  }
}

void LazySearch::shorten_best() {
  const std::vector<State> states = replay(domain_, problem_, best_.plan);
  int moves = 0;
  for (std::size_t i = 0; i < states.size(); i += 1 + states.size() / kSampledStates)
    moves = std::max(moves, domain_.moves_in(problem_, states[i]));
  const std::int64_t bytes =
      std::max(moves * (std::ssize(problem_.start) + kBytesPerChild), kUsualBytes);
  const std::int64_t room = shortener_room(settings_, problem_) * kUsualBytes / bytes;
  // With less, it could not even look beside each state of the plan.
  if (room > std::ssize(best_.plan)) take(shorten(domain_, problem_, best_.plan, room));
}

}  // namespace crtr
