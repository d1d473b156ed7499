#include "pddl/relaxed/ff_heuristic.h"

#include <algorithm>
#include <limits>

#include "core/watch.h"
#include "pddl/plans.h"

namespace crtr::pddl {
namespace {

constexpr std::uint64_t kWorkPerMove = 80;
constexpr std::uint64_t kWorkPerState = 2000;
constexpr int kLongestLookahead = 500;
constexpr std::size_t kEdgesPerGoal = 400'000;

}  // namespace

std::size_t FfHeuristic::false_goals() {
  generator_->stand_at(state_);
  return std::ranges::count_if(generator_->task().goal.tests, [&](const Test& test) {
    return !generator_->matcher().passes(test);
  });
}

float FfHeuristic::evaluate(StateView state) {
  if (!relaxed_) {
    graph_ = find_graph_();
    relaxed_ = std::make_unique<RelaxedPlan>(generator_->task(), *graph_);
  }
  state_.assign(state.begin(), state.end());
  work_ += kWorkPerState;
  if (graph_->size() == 0) return static_cast<float>(false_goals());
  const std::optional<std::size_t> atoms = relaxed_->find(state);
  if (!atoms) return std::numeric_limits<float>::infinity();
  // The relaxation overlooks some conditions, such as that a derived atom be false.
  return static_cast<float>(*atoms > 0 ? *atoms : false_goals());
}

std::span<const Move> FfHeuristic::preferred_moves() {
  preferred_.clear();
  if (graph_->size() == 0) return preferred_;
  generator_->stand_at(state_);
  const Moves& moves = generator_->moves();
  work_ += kWorkPerMove * moves.size();
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const Step step = moves[move];
    const auto helps = [&](const Change& change) {
      const Node* node = graph_->node_of.find(change.key());
      return node != nullptr && relaxed_->wants(*node) &&
             relaxed_->action_for(*node) == step.action;
    };
    if (std::ranges::any_of(generator_->changes(step), helps)) preferred_.push_back(move);
  }
  return preferred_;
}

std::optional<Plan> FfHeuristic::lookahead_plan(std::size_t part) {
  // Goals that other work might undo come last.
  std::vector<std::tuple<bool, std::uint32_t, Node>> open;
  for (std::size_t i = 0; i < graph_->goals.size(); ++i) {
    const Node goal = graph_->goals[i];
    if (relaxed_->cost(goal) > 0) open.emplace_back(!graph_->lasts[i], relaxed_->cost(goal), goal);
  }
  if (part >= open.size()) return std::nullopt;
  std::ranges::sort(open);
  generator_->stand_at(state_);
  Plan plan;
  const auto [undoable, cost, first] = open[part];
  if (!achieve(first, 0, plan)) return plan;
  // On a large graph a relaxed plan takes long to find, so one lookahead plan also serves the goals
  // that are as near and that the first left undisturbed.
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
bool FfHeuristic::is_undisturbed(Node goal) const {
  std::vector<Node> open{goal};
  for (std::size_t next = 0; next < open.size() && next < kLongestLookahead; ++next) {
    if (holds(open[next])) continue;
    if (relaxed_->cost(open[next]) == 0) return false;
    std::ranges::copy(relaxed_->needs_of(open[next]), std::back_inserter(open));
  }
  return true;
}

std::vector<std::optional<Cost>> FfHeuristic::regrets(StateView state, std::span<const Move> plan,
                                                      std::span<const Move> others) {
  const Steps steps = steps_of(*generator_, state, {plan.begin(), plan.end()});
  std::vector<std::optional<Cost>> found;
  for (const Move move : others) {
    generator_->stand_at(state);
    const std::optional<Step> first = generator_->step_of(move);
    found.push_back(first ? regret_of(*generator_, state, *first, steps) : std::nullopt);
  }
  return found;
}

bool FfHeuristic::holds(Node node) const {
  const Change& meaning = graph_->meanings[node];
  return meaning.predicate != kNoId && meaning.holds_in(generator_->state());
}

/// Whether it is reached from another atom of its predicate, as a place is from the last.
bool FfHeuristic::is_position(Node node) const {
  return std::ranges::any_of(relaxed_->needs_of(node), [&](Node need) {
    return graph_->meanings[need].predicate == graph_->meanings[node].predicate;
  });
}

/// Goes after what the node needs, and then takes any move that makes it true. So the plan need
/// not be the relaxed one, whose moves all start from where things stood at first.
bool FfHeuristic::achieve(Node node, int depth, Plan& plan) {
  if (holds(node)) return true;
  if (depth > kLongestLookahead || plan.size() > kLongestLookahead) return false;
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

bool FfHeuristic::take_move_to(Node node, Plan& plan) {
  const Change& wanted = graph_->meanings[node];
  const Moves& moves = generator_->moves();
  work_ += kWorkPerState + kWorkPerMove * moves.size() / 2;
  const std::optional<Move> move = generator_->move_that_makes(wanted, relaxed_->action_for(node));
  if (!move) return false;
  plan.push_back(*move);
  generator_->advance(generator_->step_of(*move).value());
  return true;
}

}  // namespace crtr::pddl
