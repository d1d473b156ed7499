#include "search/anytime/lane.h"

#include "core/costs.h"
#include "core/watch.h"
#include "search/anytime/parts.h"

namespace crtr {

Lane::Lane(const Attempt& attempt, Heuristic& heuristic)
    : attempt_(attempt),
      plain_(heuristic.rows_layout().cols > 0 ? attempt.guidance().plain_heuristic() : nullptr),
      of_states_(plain_ ? plain_.get() : &heuristic),
      beam_(plain_ ? &heuristic : nullptr) {}

Pass Lane::search(const Expander& expander, const PassSettings& settings) {
  Brancher brancher(attempt_.rules(), attempt_.problem(), expander, of_states_);
  try {
    return beam_.search(brancher, settings);
  } catch (const Stopped&) {
    plan = beam_.found();
    throw;
  }
}

Pass Lane::search_part(const PricedPlan& whole, std::size_t size, PassSettings settings,
                       bool takes_ties) {
  constexpr double kJustOver = 1 + 1e-12;
  Rng rng(settings.seed);
  work().setting_up += static_cast<std::int64_t>(whole.plan.size() / 8 + 8 * size);
  std::optional<Part> part = part_of_plan(attempt_.rules(), attempt_.guidance(), attempt_.problem(),
                                          whole.plan, size, rng);
  if (!part) return {.floor = 0};
  const std::unique_ptr<Expander> expander = attempt_.guidance().expander(part->problem);
  Brancher brancher(attempt_.rules(), part->problem, *expander, of_states_);
  settings.limit = part->cost * (takes_ties ? kJustOver : 1);
  Pass pass = beam_.search(brancher, settings);
  pass.floor = 0;
  if (!pass.found) return pass;
  PricedPlan own = std::move(*pass.found);
  pass.found = part->splice(whole.plan, own.plan);
  if (is_cheaper(own.cost, part->cost)) gains.push_back({std::move(*part), std::move(own.plan)});
  return pass;
}

}  // namespace crtr
