#pragma once

#include "pddl/language.h"
#include "pddl/read/syntax.h"

// Reads the lists that give things their names and types into a Vocabulary.
namespace crtr::pddl {

/// Must come first, since it also declares `object`.
void declare_types(std::span<const Expr> sections, Vocabulary& vocabulary);
/// Returns those that were declared already.
std::vector<Object> declare_objects(Expr section, Vocabulary& vocabulary);
void declare_predicates(Expr section, Vocabulary& vocabulary);
void declare_functions(Expr section, Vocabulary& vocabulary);

/// "?a ?b - type ?c". An `either` among the types is added to the vocabulary.
Variables read_variables(std::span<const Expr> items, Vocabulary& vocabulary);
/// Notes that `word` should be a variable. All uses of the word are one mistake.
void note_missing_mark(Expr word, std::string_view name);

/// What an item's `spelling` is to be, whose name is this part of `word`.
std::string own_spelling(Expr word, std::string_view name);

}  // namespace crtr::pddl
