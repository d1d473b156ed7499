#pragma once

#include <optional>

#include "domains/pddl/language.h"

namespace crtr::pddl {

/// A column of `predicate` that the others determine in every reachable state, as a thing
/// determines its place in (at thing place). A state need then hold one number for each thing.
std::optional<std::size_t> determined_column(const Rules& rules, const Statement& task,
                                             Id predicate, std::span<const ObjectSet> columns);

}  // namespace crtr::pddl
