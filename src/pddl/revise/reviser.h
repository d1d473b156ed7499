#pragma once

#include "crtr/reviser.h"
#include "pddl/tasks.h"

namespace crtr::pddl {

/// Both must outlive it.
std::unique_ptr<Reviser> make_reviser(Tasks& tasks, const Problem& problem, std::uint64_t seed);

}  // namespace crtr::pddl
