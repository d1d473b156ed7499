#include <algorithm>

#include "core/costs.h"
#include "core/watch.h"
#include "domains/pddl/plans.h"

namespace crtr::pddl {
namespace {

/// A step that more than this many others rest on is hardly needless.
constexpr std::size_t kMostDropped = 24;

/// The cost of a legal step.
std::optional<Cost> price_of(Mover& mover, const PlanStep& step) {
  return mover.meets_precondition(step.step()) ? mover.cost_of(step.step()) : std::nullopt;
}

/// False if the state has no room for what the step makes true.
bool advances(Mover& mover, const PlanStep& step) {
  try {
    mover.advance(step.step());
  } catch (const StateIsFull&) {
    return false;
  }
  return true;
}

/// `step` with one object of the step that is `gone`, if that makes it legal. So a trip from a to b
/// and on to c becomes one from a to c.
std::optional<PlanStep> mended(Mover& mover, PlanStep step, const PlanStep& gone) {
  if (step.action != gone.action) return std::nullopt;
  const Task& task = mover.task();
  const Variables& variables = task.rules->actions[step.action].variables;
  for (std::size_t i = 0; i < step.objects.size(); ++i) {
    const Object own = step.objects[i];
    if (std::ranges::count(gone.objects, own) == 0) continue;
    for (const Object other : gone.objects) {
      if (!task.ranges.of_type[variables[i].type].contains(other)) continue;
      step.objects[i] = other;
      if (price_of(mover, step)) return step;
    }
    step.objects[i] = own;
  }
  return std::nullopt;
}

/// The steps after the first, if they do without it from where the mover stands.
std::optional<Steps> without_first(Mover& mover, std::span<const PlanStep> steps, Cost most_cost) {
  std::vector<std::pair<std::size_t, std::optional<PlanStep>>> edits{{0, std::nullopt}};
  Cost cost = 0;
  for (std::size_t i = 1; i < steps.size(); ++i) {
    check_stop_at(i);
    const PlanStep* step = &steps[i];
    if (!price_of(mover, *step)) {
      if (edits.size() > kMostDropped) return std::nullopt;
      const auto& other = edits.emplace_back(i, mended(mover, *step, steps[0])).second;
      if (!other) continue;
      step = &*other;
    }
    cost += mover.cost_of(step->step()).value();
    if (!advances(mover, *step)) return std::nullopt;
  }
  if (is_cheaper(most_cost, cost) || !mover.is_goal(mover.state())) return std::nullopt;
  Steps rest;
  auto edit = edits.begin();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (edit == edits.end() || edit->first != i)
      rest.push_back(steps[i]);
    else if (const std::optional<PlanStep>& other = (edit++)->second)
      rest.push_back(*other);
  }
  return rest;
}

}  // namespace

Steps without_needless_steps(Mover& mover, StateView start, Steps steps) {
  State state(start.begin(), start.end());
  Cost cost_left = judge_steps(mover, state, steps).cost;
  for (std::size_t first = 0; first < steps.size();) {
    check_stop();
    mover.stand_at(state);
    if (auto rest = without_first(mover, std::span(steps).subspan(first), cost_left)) {
      cost_left = judge_steps(mover, state, *rest).cost;
      steps.resize(first);
      std::ranges::move(*rest, std::back_inserter(steps));
      continue;
    }
    mover.stand_at(state);
    const Step step = steps[first++].step();
    cost_left -= mover.cost_of(step).value();
    mover.take(step, state);
  }
  return steps;
}

std::optional<Cost> regret_of(Mover& mover, StateView start, Step first, const Steps& steps) {
  const auto cost_of_steps = [&]() -> std::optional<Cost> {
    Cost cost = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      check_stop_at(i);
      const std::optional<Cost> price = price_of(mover, steps[i]);
      cost += price.value_or(0);
      if (price && !advances(mover, steps[i])) return std::nullopt;
    }
    return cost;
  };
  mover.stand_at(start);
  const Cost own = mover.cost_of(first).value();
  mover.advance(first);
  const std::optional<Cost> rest = cost_of_steps();
  if (!rest || !mover.is_goal(mover.state())) return std::nullopt;
  if (!mover.task().statement.counts_costs) return own + *rest - static_cast<Cost>(steps.size());
  mover.stand_at(start);
  return tidy_cost(own + *rest) - tidy_cost(cost_of_steps().value());
}

}  // namespace crtr::pddl
