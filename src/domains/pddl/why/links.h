#pragma once

#include "domains/pddl/why/ways.h"

// The words of a chain of needs.
namespace crtr::pddl {

/// These are in backquotes.
std::string shown_literal(const Task& task, const Literal& literal);
std::string shown_step(const Task& task, const Way& way);
/// What follows "needs".
std::string shown_lack(const Task& task, const Way& way, const Lack& lack);

/// Whether the task has the fact or the value that is lacking, with two of its objects swapped.
bool is_swapped(const Task& task, WayFinder& finder, const Lack& lack);
/// The sentences that end a chain at a lack that no action can mend, each after a space.
std::string remark_on(const Task& task, WayFinder& finder, const Way& way, const Lack& lack);
/// The same for a literal that no action's effect fits.
std::string remark_on_unmade(const Task& task, const Literal& literal);

}  // namespace crtr::pddl
