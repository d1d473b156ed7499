#pragma once

#include "pddl/read/atoms.h"

// Costs, which are all that numbers may be used for.
namespace crtr::pddl {

constexpr std::string_view kTotalCost = "total-cost";

/// Of "(increase (total-cost) AMOUNT)". That function need not be declared.
std::vector<Charge> read_charges(Expr increase, AtomReader& atoms, Vocabulary& vocabulary);
[[noreturn]] void refuse_numbers(Expr expr);

/// Whether it is (total-cost), with or without its brackets.
bool is_total_cost(Expr expr);
/// These reject it unless it is a finite number, or one that can be a cost.
double read_number(Expr word);
Cost read_cost(Expr word);

}  // namespace crtr::pddl
