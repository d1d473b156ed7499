#pragma once

#include "core/costs.h"
#include "core/watch.h"
#include "crtr/search.h"

namespace crtr {

/// Gives `best` this plan, unless it has one that is as cheap. It works even after a stop.
inline void keep_if_cheaper(const Domain& domain, const Problem& problem, Plan plan, Result& best) {
  const Unwatched to_the_end;
  const Cost cost = plan_cost(domain, problem, plan);
  if (best.status == Status::solved && !is_cheaper(cost, best.cost)) return;
  best.status = Status::solved;
  best.reason.clear();
  best.plan = std::move(plan);
  best.cost = cost;
}

}  // namespace crtr
