#include "domains/pddl/relaxed/advice.h"

#include <algorithm>
#include <limits>

#include "core/watch.h"
#include "domains/pddl/plans.h"

namespace crtr::pddl {
namespace {

constexpr std::uint64_t kWorkPerMove = 80;
constexpr std::uint64_t kWorkPerState = 2000;
constexpr int kDeepestLead = 500;
constexpr std::size_t kEdgesPerGoal = 400'000;

}  // namespace

std::size_t RelaxedAdviser::false_goals() {
  mover_->stand_at(state_);
  return std::ranges::count_if(mover_->task().goal.tests,
                               [&](const Test& test) { return !mover_->matcher().passes(test); });
}

float RelaxedAdviser::look_at(StateView state) {
  if (!relaxed_) {
    graph_ = find_graph_();
    relaxed_ = std::make_unique<RelaxedPlan>(mover_->task(), *graph_);
  }
  state_.assign(state.begin(), state.end());
  work_ += kWorkPerState;
  if (graph_->size() == 0) return static_cast<float>(false_goals());
  const std::optional<std::size_t> atoms = relaxed_->find(state);
  if (!atoms) return std::numeric_limits<float>::infinity();
  // The relaxation overlooks some conditions, such as that a derived atom be false.
  return static_cast<float>(*atoms > 0 ? *atoms : false_goals());
}

std::span<const Move> RelaxedAdviser::preferred() {
  preferred_.clear();
  if (graph_->size() == 0) return preferred_;
  mover_->stand_at(state_);
  const Moves& moves = mover_->moves();
  work_ += kWorkPerMove * moves.size();
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const Step step = moves[move];
    const auto helps = [&](const Change& change) {
      const Node* node = graph_->node_of.find(change.key());
      return node != nullptr && relaxed_->wants(*node) &&
             relaxed_->action_for(*node) == step.action;
    };
    if (std::ranges::any_of(mover_->changes(step), helps)) preferred_.push_back(move);
  }
  return preferred_;
}

std::optional<Plan> RelaxedAdviser::lead(std::size_t part) {
  // Goals that other work might undo come last.
  std::vector<std::tuple<bool, std::uint32_t, Node>> open;
  for (std::size_t i = 0; i < graph_->goals.size(); ++i) {
    const Node goal = graph_->goals[i];
    if (relaxed_->cost(goal) > 0) open.emplace_back(!graph_->lasts[i], relaxed_->cost(goal), goal);
  }
  if (part >= open.size()) return std::nullopt;
  std::ranges::sort(open);
  mover_->stand_at(state_);
  Plan plan;
  const auto [undoable, cost, first] = open[part];
  if (!achieve(first, 0, plan)) return plan;
  // Where a look is dear, it serves more goals: those as near that the first left alone.
  std::size_t more = graph_->edges.size() / kEdgesPerGoal;
  for (const auto& [next_undoable, next_cost, next] : std::span(open).subspan(part + 1)) {
    if (more == 0 || next_undoable != undoable || next_cost > cost) break;
    if (!is_undisturbed(next)) continue;
    if (!achieve(next, 0, plan)) break;
    --more;
  }
  return plan;
}

/// Whether all that its relaxed plan starts from is still true.
bool RelaxedAdviser::is_undisturbed(Node goal) const {
  std::vector<Node> open{goal};
  for (std::size_t next = 0; next < open.size() && next < kDeepestLead; ++next) {
    if (holds(open[next])) continue;
    if (relaxed_->cost(open[next]) == 0) return false;
    std::ranges::copy(relaxed_->needs_of(open[next]), std::back_inserter(open));
  }
  return true;
}

std::vector<std::optional<Cost>> RelaxedAdviser::regrets(StateView state,
                                                         std::span<const Move> plan,
                                                         std::span<const Move> others) {
  const Steps steps = steps_of(*mover_, state, {plan.begin(), plan.end()});
  std::vector<std::optional<Cost>> found;
  for (const Move move : others) {
    mover_->stand_at(state);
    const std::optional<Step> first = mover_->step_of(move);
    found.push_back(first ? regret_of(*mover_, state, *first, steps) : std::nullopt);
  }
  return found;
}

bool RelaxedAdviser::holds(Node node) const {
  const Change& meaning = graph_->meanings[node];
  return meaning.predicate != kNoId && meaning.holds_in(mover_->state());
}

/// Whether it is reached from another atom of its predicate, as a place is from the last.
bool RelaxedAdviser::is_position(Node node) const {
  return std::ranges::any_of(relaxed_->needs_of(node), [&](Node need) {
    return graph_->meanings[need].predicate == graph_->meanings[node].predicate;
  });
}

/// Goes after what the node needs, and then takes any move that makes it true. So the plan need
/// not be the relaxed one, whose moves all start from where things stood at first.
bool RelaxedAdviser::achieve(Node node, int depth, Plan& plan) {
  if (holds(node)) return true;
  if (depth > kDeepestLead || plan.size() > kDeepestLead) return false;
  check_stop();
  const bool takes_action = graph_->costs[node] > 0;
  if (takes_action && !plan.empty() && take_move_to(node, plan)) return true;
  std::vector<Node> needs = relaxed_->needs_of(node);
  // A truck must fetch its load before it goes to where that is wanted.
  std::ranges::stable_partition(needs, [&](Node need) { return !is_position(need); });
  for (const Node need : needs) {
    if (!achieve(need, depth + 1, plan)) return false;
  }
  if (!takes_action || holds(node) || take_move_to(node, plan)) return true;
  // One need may have undone another.
  const std::size_t before = plan.size();
  for (const Node need : needs) {
    if (!holds(need) && !take_move_to(need, plan)) return false;
  }
  return plan.size() > before && take_move_to(node, plan);
}

bool RelaxedAdviser::take_move_to(Node node, Plan& plan) {
  const Change& wanted = graph_->meanings[node];
  const Moves& moves = mover_->moves();
  work_ += kWorkPerState + kWorkPerMove * moves.size() / 2;
  const std::optional<Move> move = mover_->move_that_makes(wanted, relaxed_->action_for(node));
  if (!move) return false;
  plan.push_back(*move);
  mover_->advance(mover_->step_of(*move).value());
  return true;
}

}  // namespace crtr::pddl
