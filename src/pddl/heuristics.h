#pragma once

#include "crtr/guidance.h"
#include "crtr/heuristic.h"
#include "pddl/tasks.h"

// `tasks` must outlive what these make.
namespace crtr::pddl {

/// So must `problem`.
std::unique_ptr<LookaheadHeuristic> make_ff_heuristic(Tasks& tasks, const Problem& problem);
/// Its estimate, for the searches that take a Heuristic.
std::unique_ptr<Heuristic> relaxed_heuristic(Tasks& tasks);

}  // namespace crtr::pddl
