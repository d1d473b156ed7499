#include "search/lazy/lazy_search.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/watch.h"
#include "crtr/reviser.h"
#include "domain/replay.h"
#include "search/lazy/sub_search.h"
#include "search/shorten.h"

namespace crtr {
namespace {

/// Work that brought no progress counts this many times more against a sub-search's turn.
constexpr std::uint64_t kIdlePenalty = 3;
/// What the hasty one adds to the model's rating, so that it does not undo its own rescues.
constexpr float kPerGoal = 4;
constexpr std::uint64_t kShortestTurn = 200'000;
constexpr std::uint64_t kTurnsPerDoubling = 8;
/// Once one sub-search has a plan, another may go on to beat it: for some times these amounts of
/// work. The model may take up to the last, or so many times the work that the plan took.
constexpr std::uint64_t kLeastIdleWork = 2'000'000;
constexpr std::uint64_t kLeastWork = 50'000'000;
constexpr std::uint64_t kMostWorkToBeat = 2'500'000'000;
constexpr std::uint64_t kMostTimes = 6;
/// The shortener's budget is meant for states whose children take about so many bytes, where making
/// one counts as some more.
constexpr std::int64_t kUsualBytes = 12'000;
constexpr std::int64_t kBytesPerChild = 400;
/// For each state of that budget, a reviser's work is the square of the plan's length, up to this.
constexpr std::size_t kMostRevising = 5000;
constexpr std::size_t kSampledStates = 16;

struct Standing {
  std::uint64_t share;          ///< Of the work, while all make progress.
  std::uint64_t second_chance;  ///< How many times.

  bool operator==(const Standing&) const = default;
};
/// Building most often has the first plan, and the model's are most often the cheapest.
constexpr Standing kBuilding{4, 1}, kByModel{2, 6}, kInHaste{2, 8}, kPlain{1, 1};

struct Runner {
  /// The lowest goes next.
  std::uint64_t claim() const {
    return (search->work() + kIdlePenalty * search->idle_work()) / standing.share;
  }

  std::unique_ptr<SubSearch> search;
  Standing standing;
};

class LazySearch {
 public:
  LazySearch(Attempt& attempt, Heuristic& heuristic, Goal goal)
      : attempt_(attempt),
        rules_(attempt.rules()),
        problem_(attempt.problem()),
        settings_(attempt.settings()),
        heuristic_(heuristic),
        goal_(std::move(goal)) {}

  void run();

 private:
  void enter_searches();
  void race();
  SubSearch* next_search();
  bool is_models_lesson() const;
  bool has_hope(const Runner& runner) const;
  std::optional<std::string_view> limit_reached() const;
  void retire();
  void take_plan_of(const SubSearch& search, NodeId goal);
  void note_detours(const SubSearch& search, NodeId goal);
  void shorten_best();

  Attempt& attempt_;
  const Rules& rules_;
  const Problem& problem_;
  const SearchSettings& settings_;
  Heuristic& heuristic_;
  std::unique_ptr<LookaheadHeuristic> lookahead_;
  std::unique_ptr<Scout> scout_;
  Goal goal_;
  std::vector<Runner> runners_;  ///< The first has the turn.
  std::uint64_t end_of_turn_ = 0;
  std::size_t parts_ = 0;  ///< Of the goal, that are false at the start.
  bool has_models_plan_ = false;
  std::optional<std::uint64_t> work_to_plan_;
  Result outcome_;  ///< With the counts of the sub-searches that have ended. Plans go straight to
                    ///< the attempt.
};

void LazySearch::run() {
  const auto wind_up = [&] {
    while (!runners_.empty()) retire();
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

void LazySearch::enter_searches() {
  const auto enter = [&](std::unique_ptr<SubSearch> search, Standing standing) {
    runners_.push_back({std::move(search), standing});
  };
  const auto downhill = [&](Slope slope) {
    return downhill_search(rules_, problem_, *scout_, slope, lookahead_.get());
  };
  lookahead_ = attempt_.guidance().lookahead_heuristic(problem_);
  scout_ = attempt_.guidance().scout(problem_);
  const std::optional<std::size_t> parts = scout_->goals_left(problem_.start);
  parts_ = parts.value_or(0);
  if (!lookahead_ || !heuristic_.repeats_lookahead()) {
    if (heuristic_.rates_moves()) fail("the lazy search needs a distance, which a policy lacks");
    if (heuristic_.repeats_lookahead()) goal_ = heuristic_.take_goal(problem_);
    enter(downhill({&heuristic_, &goal_}), kByModel);
    if (lookahead_ && parts)
      enter(hasty_search(rules_, problem_, *scout_, {&heuristic_, &goal_, kPerGoal}, *lookahead_),
            kInHaste);
  }
  if (auto reviser = attempt_.guidance().reviser(problem_, settings_.seed))
    enter(building_search(rules_, problem_, std::move(reviser)), kBuilding);
  if (lookahead_) enter(lookahead_search(rules_, problem_, *lookahead_), kPlain);
  if (parts) enter(downhill({.per_goal = 1}), kPlain);
}

void LazySearch::race() {
  enter_searches();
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
      if (work_to_plan_ || search->may_end_alone()) {
        retire();
        continue;
      }
      outcome_.status = search->is_complete() ? Status::unsolvable : Status::gave_up;
      outcome_.reason =
          search->is_complete() ? "no reachable state is a goal" : "the search reached a dead end";
      return;
    }
  }
}

/// A search keeps its turn for a while, since the domain has to catch up with each change of turn.
SubSearch* LazySearch::next_search() {
  while (!runners_.empty()) {
    if (is_models_lesson()) return runners_[0].search.get();
    if (const SubSearch& last = *runners_[0].search; last.work() >= end_of_turn_ && !last.goal()) {
      std::iter_swap(runners_.begin(), std::ranges::min_element(runners_, {}, &Runner::claim));
      const std::uint64_t work = runners_[0].search->work();
      end_of_turn_ = work + std::max(kShortestTurn, work / kTurnsPerDoubling);
    }
    if (has_hope(runners_[0])) return runners_[0].search.get();
    retire();
  }
  return nullptr;
}

/// Training asks for detours. The model learns most from its own plans, and from where it went
/// astray on the way to them, so it then has the first half of the budget to itself.
bool LazySearch::is_models_lesson() const {
  return settings_.detours > 0 && !work_to_plan_ && runners_[0].standing == kByModel &&
         2 * runners_[0].search->nodes() < settings_.budget;
}

bool LazySearch::has_hope(const Runner& runner) const {
  const SubSearch& search = *runner.search;
  if (!work_to_plan_ || search.goal()) return true;
  if (has_models_plan_ && settings_.detours > 0) return false;
  const std::uint64_t times = runner.standing.second_chance;
  if (search.idle_work() >= std::max(*work_to_plan_ / 2, times * kLeastIdleWork)) return false;
  if (search.work() < std::max(*work_to_plan_, times * kLeastWork)) return true;
  // Beyond that, only while the model has no plan, and if at its pace so far it will have one.
  const std::size_t done = parts_ - std::min(parts_, search.fewest_left().value_or(parts_));
  return times > 1 && !has_models_plan_ &&
         search.work() * parts_ < done * std::max(kMostWorkToBeat, kMostTimes * *work_to_plan_);
}

std::optional<std::string_view> LazySearch::limit_reached() const {
  std::int64_t nodes = outcome_.nodes;
  std::size_t bytes = 0;
  for (const Runner& runner : runners_) {
    nodes += runner.search->nodes();
    bytes += runner.search->bytes();
  }
  attempt_.note_nodes(nodes);
  if (nodes >= settings_.budget) return kOutOfNodes;
  if (static_cast<double>(bytes) > settings_.memory_mb * (1 << 20)) return kOutOfMemory;
  return std::nullopt;
}

/// The one that has the turn.
void LazySearch::retire() {
  const SubSearch& search = *runners_[0].search;
  outcome_.nodes += search.nodes();
  outcome_.expanded += search.expanded();
  outcome_.evaluated += search.evaluated();
  runners_.erase(runners_.begin());
  end_of_turn_ = 0;
}

void LazySearch::take_plan_of(const SubSearch& search, NodeId goal) {
  const Plan plan = search.tree().plan_to(goal);
  if (runners_[0].standing == kByModel) note_detours(search, goal);
  has_models_plan_ |= runners_[0].standing.second_chance > 1;
  if (!work_to_plan_) work_to_plan_ = search.work();
  retire();
  attempt_.offer(plan);
  if (settings_.shortener_budget() > 0) attempt_.offer(rules_.cancel_moves(problem_, plan));
}

/// Nodes are numbered as their turn comes, so one off the plan went before the plan's next.
void LazySearch::note_detours(const SubSearch& search, NodeId goal) {
  const PatchedTree& tree = search.tree();
  const std::vector<NodeId> path = tree.path_to(goal);
  Rng rng(tree.size());
  for (int tries = 0; tries < settings_.detours && goal > 0; ++tries) {
    const auto node = static_cast<NodeId>(rng.below(goal));
    const NodeId waiting = *std::ranges::lower_bound(path, node);
    if (node != waiting && search.was_rated(node))
      outcome_.detours.push_back({tree.copy_of(waiting), tree.copy_of(node)});
  }
}

void LazySearch::shorten_best() {
  const Plan& plan = attempt_.plan();
  if (settings_.shortener_budget() == 0) return;
  // A revised plan seldom passes the states that the detours are from.
  if (const auto reviser = settings_.detours == 0
                               ? attempt_.guidance().reviser(problem_, settings_.seed)
                               : nullptr) {
    reviser->start_from(plan);
    reviser->revise(settings_.shortener_budget() *
                    std::min(plan.size() * plan.size(), kMostRevising));
    if (const auto revised = reviser->plan()) attempt_.offer(*revised);
  }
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
  Goal goal;
  try {
    // One that repeats the lookahead heuristic can rate any problem, and may never be asked.
    if (!heuristic.repeats_lookahead()) goal = heuristic.take_goal(attempt.problem());
  } catch (const Error& error) {
    return attempt.end(Status::invalid, error.what());
  }
  LazySearch(attempt, heuristic, std::move(goal)).run();
}

}  // namespace crtr
