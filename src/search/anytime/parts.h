#pragma once

#include "crtr/guidance.h"

namespace crtr {

/// One of the domain's own parts, or else the problem that is left about `size` moves before the
/// end of the plan. Its start is no goal.
std::optional<Part> part_of_plan(const Rules& rules, const Guidance& guidance,
                                 const Problem& problem, const Plan& plan, std::size_t size,
                                 Rng& rng);

}  // namespace crtr
