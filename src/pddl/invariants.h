#pragma once

#include <optional>

#include "pddl/language.h"

namespace crtr::pddl {

/// A column of `predicate` that the others determine in every reachable state, as a thing
/// determines its place in (at thing place). A state need then hold one number for each thing.
std::optional<std::size_t> determined_column(const Schema& rules, const Statement& task,
                                             Id predicate, std::span<const ObjectSet> columns);

/// For `Schema::balances`.
std::vector<Group> find_balances(const Schema& rules);
/// Of `predicate` in any reachable state, if the balances set a bound.
std::optional<std::size_t> most_true_atoms(const Schema& rules, const Statement& task,
                                           Id predicate);

// The pieces of both proofs.
std::vector<Argument> key_of(const Atom& atom, const Group& group);
/// `group` with the predicate of `atom`, if that is new to it and `atom` has all of `key`.
std::optional<Group> with_atom(const Group& group, const Atom& atom, std::span<const Argument> key);
/// The atoms that were true, and are deleted, whenever `effect` happens.
std::vector<const Atom*> used_up(const Action& action, const Effect& effect);

}  // namespace crtr::pddl
