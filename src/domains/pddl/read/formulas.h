#pragma once

#include "domains/pddl/language.h"
#include "domains/pddl/read/syntax.h"

namespace crtr::pddl {

/// Reads the conditions and effects of one action, derivation or goal, and collects its variables.
class FormulaReader {
 public:
  FormulaReader(Vocabulary& vocabulary, Variables& variables)
      : vocabulary_(vocabulary), variables_(variables) {}

  /// Brings "?a ?b - type" into scope.
  std::vector<Id> declare(std::span<const Expr> items);

  Condition condition(Expr expr);
  /// The first is the unconditional one. Marks the predicates that they change.
  std::vector<Effect> effects(Expr expr);
  Atom atom(Expr expr) const { return applied(expr, vocabulary_.predicates, "predicate"); }
  Atom function(Expr expr) const { return applied(expr, vocabulary_.functions, "function"); }

 private:
  Atom applied(Expr expr, const Named<Symbol>& symbols, std::string_view kind) const;
  Term term(Expr word, Id wanted) const;
  Condition quantified(Expr expr);
  void add_effect(Expr expr, std::size_t into, std::vector<Effect>& effects);
  void add_nested_effect(Expr expr, std::size_t outer, std::vector<Effect>& effects);
  void add_cost(Expr expr, Effect& effect) const;
  Atom changed_atom(Expr expr);

  Vocabulary& vocabulary_;
  Variables& variables_;
  std::vector<Id> scope_;
  std::size_t copied_literals_ = 0;
};

/// A whole number from 0 up, which may be written as 3.0.
std::uint32_t read_cost(Expr word);

}  // namespace crtr::pddl
