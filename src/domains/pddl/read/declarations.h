#pragma once

#include "domains/pddl/language.h"
#include "domains/pddl/read/syntax.h"

// Reads the lists that give things their names and types into a Vocabulary.
namespace crtr::pddl {

constexpr std::string_view kTotalCost = "total-cost";

/// Must come first, since it also declares `object`.
void declare_types(std::span<const Expr> sections, Vocabulary& vocabulary);
void declare_objects(Expr section, Vocabulary& vocabulary);
void declare_predicates(Expr section, Vocabulary& vocabulary);
void declare_functions(Expr section, Vocabulary& vocabulary);

/// "?a ?b - type ?c". An `either` among the types is added to the vocabulary.
Variables read_variables(std::span<const Expr> items, Vocabulary& vocabulary);

/// Throws Error unless `word` names an object that has the type `wanted`.
Object read_object(Expr word, Id wanted, const Vocabulary& vocabulary);

}  // namespace crtr::pddl
