#include <algorithm>
#include <cmath>

#include "core/key_table.h"
#include "search/lazy/sub_search.h"

namespace crtr {
namespace {

/// The turns that preferred moves gain when the estimate falls, as in LAMA (Richter and Westphal).
constexpr std::int64_t kBoost = 1000;
/// The estimate is rough, so one lookahead plan follows another for a while even if it does not
/// fall.
constexpr std::int64_t kPlansInARow = 20;
/// Otherwise only one state in so many is worth a lookahead plan, and only one part in so many of
/// the work.
constexpr std::int64_t kStatesPerPlan = 8;
constexpr std::uint64_t kWorkPerIdlePlan = 4;
constexpr std::size_t kMostPlansTried = 4;
constexpr std::size_t kMostMoves = 1 << 16;

class LookaheadSearch final : public SubSearch {
 public:
  LookaheadSearch(const Rules& rules, const Problem& problem, LookaheadHeuristic& lookahead)
      : SubSearch(rules, problem), lookahead_(lookahead) {
    all_.queue.push({});
  }

  bool step() override {
    if (all_.queue.empty()) return false;
    Turns* next = &all_;
    for (Turns* other : {&novel_, &preferred_}) {
      if (!other->queue.empty() && other->taken <= next->taken) next = other;
    }
    ++next->taken;
    const bool ends_a_plan = !plan_ends_.empty();
    if (const auto node = take(ends_a_plan ? plan_ends_ : next->queue)) {
      const std::uint64_t before = lookahead_.work();
      expand(*node, ends_a_plan);
      add_work(lookahead_.work() - before, 1);
    }
    return true;
  }

  std::size_t bytes() const override {
    return bytes_with(all_.queue.size() + preferred_.queue.size() + novel_.queue.size()) +
           64 * seen_.size();
  }

 private:
  struct Turns {
    Queue queue;
    std::int64_t taken = 0;
  };

  /// A child waits under its parent's estimate.
  void expand(NodeId node, bool ends_a_plan) {
    const float estimate = lookahead_.evaluate(state_of(node));
    if (std::isinf(estimate)) return;
    const bool is_lowest = note_estimate(node, estimate);
    note_left(estimate);
    if (is_lowest) preferred_.taken = std::min(all_.taken, novel_.taken) - kBoost;
    const auto moves = static_cast<std::uint32_t>(rules().moves_in(problem(), state_of(node)));
    if (moves == kMostMoves) note_missed_moves();
    if (moves == 0) return;
    all_.queue.push({estimate, node, 0, moves});
    if (is_novel(estimate)) novel_.queue.push({estimate, node, 0, moves});
    for (const Move move : lookahead_.preferred_moves())
      preferred_.queue.push({estimate, node, move, move + 1U});
    if (is_lowest) plans_left_ = kPlansInARow;
    const bool is_due =
        expanded() % kStatesPerPlan == 0 && kWorkPerIdlePlan * idle_plans_work_ < work();
    if (is_lowest || (ends_a_plan && plans_left_ > 0)) return look_ahead(node);
    if (!is_due) return;
    const std::uint64_t before = lookahead_.work();
    look_ahead(node);
    idle_plans_work_ += lookahead_.work() - before;
  }

  /// Whether it has a fact that no state with this estimate had (Lipovetzky and Geffner, 2017).
  bool is_novel(float estimate) {
    const std::size_t before = seen_.size();
    const std::uint64_t level = mixed(0, std::llround(estimate));
    for (const std::uint32_t fact : lookahead_.facts()) seen_.insert(mixed(level, fact), true);
    add_work(10 * lookahead_.facts().size());
    return seen_.size() > before;
  }

  void look_ahead(NodeId node) {
    --plans_left_;
    for (std::size_t part = 0; part < kMostPlansTried; ++part) {
      const std::optional<Plan> plan = lookahead_.lookahead_plan(part);
      if (!plan) return;
      if (!plan->empty()) return plan_ends_.push({0, follow(node, *plan)});
    }
  }

  LookaheadHeuristic& lookahead_;
  Turns all_, preferred_, novel_;
  Queue plan_ends_;  ///< The end of the last lookahead plan, which goes first.
  std::int64_t plans_left_ = 0;
  std::uint64_t idle_plans_work_ = 0;
  KeyTable<bool> seen_;
};

}  // namespace

std::unique_ptr<SubSearch> lookahead_search(const Rules& rules, const Problem& problem,
                                            LookaheadHeuristic& lookahead) {
  return std::make_unique<LookaheadSearch>(rules, problem, lookahead);
}

}  // namespace crtr
