#pragma once

#include <utility>

#include "crtr/domain.h"

namespace crtr {

/// Shows `visit` each state along `plan`, the start included, and keeps none of them. Throws Error
/// at an illegal move.
void for_each_state(const Domain& domain, const Problem& problem, const Plan& plan,
                    const std::function<void(StateView)>& visit);

/// `end_of` and `plan_cost` in one pass.
std::pair<State, Cost> follow_plan(const Domain& domain, const Problem& problem, const Plan& plan);

}  // namespace crtr
