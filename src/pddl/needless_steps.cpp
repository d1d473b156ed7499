#include <algorithm>

#include "core/costs.h"
#include "core/watch.h"
#include "pddl/plans.h"

namespace crtr::pddl {
namespace {

/// A step that more than this many others rest on is hardly needless.
constexpr std::size_t kMostDropped = 24;

/// The cost of a legal step.
std::optional<Cost> price_of(SuccessorGenerator& generator, const PlanStep& step) {
  return generator.meets_precondition(step.step()) ? generator.cost_of(step.step()) : std::nullopt;
}

/// False if the state has no room for what the step makes true.
bool advances(SuccessorGenerator& generator, const PlanStep& step) {
  try {
    generator.advance(step.step());
  } catch (const StateIsFull&) {
    return false;
  }
  return true;
}

/// `step` with one object of the step that is `gone`, if that makes it legal. So a trip from a to b
/// and on to c becomes one from a to c.
std::optional<PlanStep> mended(SuccessorGenerator& generator, PlanStep step, const PlanStep& gone) {
  if (step.action != gone.action) return std::nullopt;
  const Task& task = generator.task();
  const Variables& variables = task.rules->actions[step.action].variables;
  for (std::size_t i = 0; i < step.objects.size(); ++i) {
    const Object own = step.objects[i];
    if (std::ranges::count(gone.objects, own) == 0) continue;
    for (const Object other : gone.objects) {
      if (!task.ranges.of_type[variables[i].type].contains(other)) continue;
      step.objects[i] = other;
      if (price_of(generator, step)) return step;
    }
    step.objects[i] = own;
  }
  return std::nullopt;
}

/// The steps after the first, if they do without it from where the generator stands.
std::optional<Steps> without_first(SuccessorGenerator& generator, std::span<const PlanStep> steps,
                                   Cost most_cost) {
  std::vector<std::pair<std::size_t, std::optional<PlanStep>>> edits{{0, std::nullopt}};
  Cost cost = 0;
  for (std::size_t i = 1; i < steps.size(); ++i) {
    check_stop_at(i);
    const PlanStep* step = &steps[i];
    if (!price_of(generator, *step)) {
      if (edits.size() > kMostDropped) return std::nullopt;
      const auto& other = edits.emplace_back(i, mended(generator, *step, steps[0])).second;
      if (!other) continue;
      step = &*other;
    }
    cost += generator.cost_of(step->step()).value();
    if (!advances(generator, *step)) return std::nullopt;
  }
  if (is_cheaper(most_cost, cost) || !generator.is_goal(generator.state())) return std::nullopt;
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

Steps without_needless_steps(SuccessorGenerator& generator, StateView start, Steps steps) {
  State state(start.begin(), start.end());
  Cost cost_left = judge_steps(generator, state, steps).cost;
  for (std::size_t first = 0; first < steps.size();) {
    check_stop();
    generator.stand_at(state);
    if (auto rest = without_first(generator, std::span(steps).subspan(first), cost_left)) {
      cost_left = judge_steps(generator, state, *rest).cost;
      steps.resize(first);
      std::ranges::move(*rest, std::back_inserter(steps));
      continue;
    }
    generator.stand_at(state);
    const Step step = steps[first++].step();
    cost_left -= generator.cost_of(step).value();
    generator.take(step, state);
  }
  return steps;
}

std::optional<Cost> regret_of(SuccessorGenerator& generator, StateView start, Step first,
                              const Steps& steps) {
  const auto cost_of_steps = [&]() -> std::optional<Cost> {
    Cost cost = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      check_stop_at(i);
      const std::optional<Cost> price = price_of(generator, steps[i]);
      cost += price.value_or(0);
      if (price && !advances(generator, steps[i])) return std::nullopt;
    }
    return cost;
  };
  generator.stand_at(start);
  const Cost own = generator.cost_of(first).value();
  generator.advance(first);
  const std::optional<Cost> rest = cost_of_steps();
  if (!rest || !generator.is_goal(generator.state())) return std::nullopt;
  if (!generator.task().statement.counts_costs)
    return own + *rest - static_cast<Cost>(steps.size());
  generator.stand_at(start);
  return tidy_cost(own + *rest) - tidy_cost(cost_of_steps().value());
}

}  // namespace crtr::pddl
