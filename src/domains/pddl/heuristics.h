#pragma once

#include "crtr/adviser.h"
#include "crtr/heuristic.h"
#include "domains/pddl/tasks.h"

// `tasks` must outlive what these make.
namespace crtr::pddl {

/// So must `problem`.
std::unique_ptr<Adviser> make_adviser(Tasks& tasks, const Problem& problem);
/// The adviser's estimate, for the searches that take a Heuristic.
std::unique_ptr<Heuristic> relaxed_heuristic(Tasks& tasks);
std::unique_ptr<Heuristic> term_heuristic(Tasks& tasks, RateTerm rate);

}  // namespace crtr::pddl
