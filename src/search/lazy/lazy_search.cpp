#include "search/lazy/lazy_search.h"

#include <algorithm>
#include <cmath>

#include "core/costs.h"
#include "core/fail.h"
#include "core/watch.h"
#include "domain/replay.h"
#include "search/lazy/race.h"
#include "search/shorten.h"

namespace crtr {
namespace {

/// What the hasty sub-search adds to the model's rating, so that it does not undo its own rescues.
constexpr float kPerGoal = 4;
/// In a lesson, for each node of the budget: the most work, and the model's head start. A node may
/// have thousands of children to rate.
constexpr std::uint64_t kLessonsWorkPerNode = 40'000;
constexpr std::uint64_t kHeadStartPerNode = 6000;
/// The shortener's budget is meant for states whose children take about so many bytes, where making
/// one counts as some more.
constexpr std::int64_t kUsualBytes = 12'000;
constexpr std::int64_t kBytesPerChild = 400;
/// For each state of that budget, a reviser's work is the square of the plan's length, up to this.
constexpr std::size_t kMostRevising = 5000;
/// Only revising looks at a metric, such as a makespan, so short plans get more of it there.
constexpr std::size_t kLeastRevisingByMetric = 1000;
constexpr std::size_t kSampledStates = 16;
constexpr int kMostPlansToMend = 8;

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
  struct Draft {
    Plan plan;
    Cost cost;
  };

  /// Training asks for detours. A model learns most from its own plans, and from where it went
  /// astray on the way to them.
  bool is_lesson() const { return settings_.detours > 0; }
  void enter_searches();
  void race();
  std::optional<std::string_view> limit_reached() const;
  void take_plan(NodeId goal);
  void mend(const Plan& plan);
  void note_detours(const SubSearch& search, NodeId goal);
  void finish(std::optional<Draft>& draft);
  Plan revised(Plan plan);
  void offer_shorter(const Plan& plan);

  Attempt& attempt_;
  const Rules& rules_;
  const Problem& problem_;
  const SearchSettings& settings_;
  Heuristic& heuristic_;
  Goal goal_;
  std::unique_ptr<LookaheadHeuristic> lookahead_;
  std::unique_ptr<Scout> scout_;
  std::optional<Race> race_;
  /// The cheapest plans with the model and without, until they are finished. The dearer one may end
  /// as the cheaper.
  std::optional<Draft> models_draft_, other_draft_;
  int mended_ = 0;
  Result outcome_;  ///< Plans go straight to the attempt.
};

void LazySearch::run() {
  race_.emplace(is_lesson() ? std::optional(kHeadStartPerNode * settings_.budget) : std::nullopt);
  const auto wind_up = [&] {
    const Race::Totals totals = race_->totals();
    std::tie(outcome_.nodes, outcome_.expanded, outcome_.evaluated) =
        std::tie(totals.nodes, totals.expanded, totals.evaluated);
    race_.reset();
    lookahead_.reset();
    attempt_.add(std::move(outcome_));
  };
  try {
    enter_searches();
    race();
  } catch (const Stopped&) {
    wind_up();
    throw;
  }
  wind_up();
  if (!attempt_.has_plan()) return;
  finish(other_draft_);
  finish(models_draft_);
  attempt_.translate(shortener_room(settings_, problem_));
}

void LazySearch::enter_searches() {
  const auto downhill = [&](Slope slope) {
    return downhill_search(rules_, problem_, *scout_, slope, lookahead_.get());
  };
  lookahead_ = attempt_.guidance().lookahead_heuristic(problem_);
  scout_ = attempt_.guidance().scout(problem_);
  const bool has_parts = scout_->goals_left(problem_.start).has_value();
  if (!lookahead_ || !heuristic_.repeats_lookahead()) {
    if (heuristic_.rates_moves()) fail("the lazy search needs a distance, which a policy lacks");
    if (heuristic_.repeats_lookahead()) goal_ = heuristic_.take_goal(problem_);
    race_->enter(Runner::by_model, downhill({&heuristic_, &goal_}));
    if (lookahead_ && has_parts) {
      race_->enter(Runner::in_haste, hasty_search(rules_, problem_, *scout_,
                                                  {&heuristic_, &goal_, kPerGoal}, *lookahead_));
    }
  }
  if (auto reviser = attempt_.guidance().reviser(problem_, settings_.seed))
    race_->enter(Runner::building, building_search(rules_, problem_, std::move(reviser)));
  if (lookahead_)
    race_->enter(Runner::by_lookahead, lookahead_search(rules_, problem_, *lookahead_));
  if (has_parts) race_->enter(Runner::by_goal_count, downhill({.per_goal = 1}));
}

void LazySearch::race() {
  // If a plan is found and the attempt does not get it, there was no time to replay it.
  outcome_.reason = kOutOfTime;
  while (race_->goes_on()) {
    check_stop();
    SubSearch& search = race_->search();
    if (const auto goal = search.goal()) {
      take_plan(*goal);
    } else if (other_draft_ && follows_model(race_->runner())) {
      // The wait for the model may take all the time that is left.
      finish(other_draft_);
    } else if (const auto limit = limit_reached()) {
      outcome_.reason = *limit;
      return;
    } else if (search.step()) {
      continue;
    } else if (race_->has_plan() || search.may_end_alone() || mended_ > 0) {
      race_->retire();
    } else {
      outcome_.status = search.is_complete() ? Status::unsolvable : Status::gave_up;
      outcome_.reason = search.is_complete() ? kAllSearched : "the search reached a dead end";
      return;
    }
  }
  if (mended_ > 0 && !race_->has_plan()) outcome_.reason = kNotCarriedOut;
}

std::optional<std::string_view> LazySearch::limit_reached() const {
  const Race::Totals totals = race_->totals();
  attempt_.note_nodes(totals.nodes);
  if (totals.nodes >= settings_.budget ||
      (is_lesson() && totals.work >= kLessonsWorkPerNode * settings_.budget))
    return kOutOfNodes;
  if (static_cast<double>(totals.bytes) > settings_.memory_mb * (1 << 20)) return kOutOfMemory;
  return std::nullopt;
}

void LazySearch::take_plan(NodeId goal) {
  Plan plan = race_->search().tree().plan_to(goal);
  if (rules_.has_metric(problem_) && !rules_.appraise(problem_, plan)) return mend(plan);
  std::optional<Draft>& draft = follows_model(race_->runner()) ? models_draft_ : other_draft_;
  if (race_->runner() == Runner::by_model) note_detours(race_->search(), goal);
  race_->retire();
  attempt_.offer(plan);
  if (settings_.shortener_budget() == 0) return;
  plan = rules_.cancel_moves(problem_, plan);
  attempt_.offer(plan);
  const Cost cost = plan == attempt_.plan() ? attempt_.cost() : plan_loss(rules_, problem_, plan);
  if (!draft || is_cheaper(cost, draft->cost)) draft = {std::move(plan), cost};
}

/// A reviser goes on in the place of the sub-search that found it.
void LazySearch::mend(const Plan& plan) {
  const Runner runner = race_->runner();
  race_->drop();
  std::unique_ptr<Reviser> reviser = attempt_.guidance().reviser(problem_, settings_.seed);
  if (++mended_ > kMostPlansToMend || !reviser) return;
  reviser->start_from(plan);
  race_->enter(runner, building_search(rules_, problem_, std::move(reviser)));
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

void LazySearch::finish(std::optional<Draft>& draft) {
  if (!draft) return;
  Plan plan = std::exchange(draft, std::nullopt)->plan;
  // A revised plan seldom passes the states that the detours are from.
  if (!is_lesson()) attempt_.offer(plan = revised(std::move(plan)));
  if (!rules_.has_metric(problem_)) offer_shorter(plan);
}

Plan LazySearch::revised(Plan plan) {
  const std::unique_ptr<Reviser> reviser = attempt_.guidance().reviser(problem_, settings_.seed);
  if (!reviser) return plan;
  reviser->start_from(plan);
  const Cost before = reviser->cost();
  const std::size_t least = rules_.has_metric(problem_) ? kLeastRevisingByMetric : 0;
  reviser->revise(settings_.shortener_budget() *
                  std::clamp(plan.size() * plan.size(), least, kMostRevising));
  return is_cheaper(reviser->cost(), before) ? reviser->plan().value_or(plan) : plan;
}

void LazySearch::offer_shorter(const Plan& plan) {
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
