#pragma once

#include <optional>
#include <string>

#include "pddl/task.h"

// Why a task has no plan, in the words of its files.
namespace crtr::pddl {

/// A reason that is quick to prove, and that a search might take very long to find.
std::optional<std::string> find_obstacle(const Task& task);
/// For a task that is known to have no plan, and in which that finds nothing.
std::optional<std::string> explain_no_plan(const Task& task);

// What those two try.
/// Goals that the balances of the domain forbid together.
std::optional<std::string> find_exclusion(const Task& task);
/// From all the states, if there are few enough to list.
std::optional<std::string> explain_by_states(const Task& task);

/// How a message shows the parts of a goal or a precondition that are never true together.
std::string never_together(std::span<const std::string> parts);

}  // namespace crtr::pddl
