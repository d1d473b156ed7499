#include "core/costs.h"
#include "core/watch.h"
#include "pddl/plans.h"

namespace crtr::pddl {
namespace {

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

}  // namespace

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
