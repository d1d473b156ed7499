#include "search/anytime/parts.h"

#include <algorithm>

#include "domain/replay.h"

namespace crtr {

std::optional<Part> part_of_plan(const Rules& rules, const Guidance& guidance,
                                 const Problem& problem, const Plan& plan, std::size_t size,
                                 Rng& rng) {
  if (auto own = guidance.part(problem, plan, size, rng)) return own;
  if (plan.empty()) return std::nullopt;
  const auto cut = plan.end() - std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(size), 1,
                                                           std::ssize(plan));
  const Plan before(plan.begin(), cut);
  Part part{problem};
  Cost spent = 0;
  std::tie(part.problem.start, spent) = follow_plan(rules, problem, before);
  if (rules.is_goal(problem, part.problem.start)) return std::nullopt;
  part.cost = plan_cost(rules, part.problem, Plan(cut, plan.end()));
  part.splice = [&rules, before, spent, rest = part.problem](const Plan& /*whole*/,
                                                             const Plan& own) {
    PricedPlan joined{before, spent + plan_cost(rules, rest, own)};
    joined.plan.insert(joined.plan.end(), own.begin(), own.end());
    return std::optional(std::move(joined));
  };
  return part;
}

}  // namespace crtr
