#pragma once

#include "pddl/why/ways.h"

// The words of a chain of needs.
namespace crtr::pddl {

/// These are in backquotes.
std::string shown_literal(const Task& task, const GroundLiteral& literal);
std::string shown_step(const Task& task, const Way& way);
/// What follows "needs".
std::string shown_lack(const Task& task, const Way& way, const Lack& lack);

/// The fact or the value that is lacking with two of its objects swapped, if the task has that.
std::optional<std::vector<Object>> swapped_row(const Task& task, WayFinder& finder,
                                               const Lack& lack);
/// Whether the start has no atom of its predicate, or of several objects none with its first.
bool starts_with_none_like(const Task& task, WayFinder& finder, const GroundLiteral& literal);
/// The sentences that end a chain at a lack that no action can mend, each after a space.
std::string remark_on(const Task& task, WayFinder& finder, const Way& way, const Lack& lack);
/// The same for a literal that only the start could supply.
std::string remark_on_start(const Task& task, WayFinder& finder, const GroundLiteral& literal);

}  // namespace crtr::pddl
