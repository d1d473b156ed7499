#pragma once

#include "pddl/read/atoms.h"
#include "pddl/wording.h"

namespace crtr::pddl {

/// Reads the conditions and effects of one action, derivation or goal, and collects its variables.
/// It notes what is wrong, and leaves that out.
class FormulaReader {
 public:
  /// `rules` are as for an AtomReader.
  FormulaReader(Vocabulary& vocabulary, Variables& variables, Schema* rules = nullptr)
      : vocabulary_(vocabulary), atoms_(vocabulary, variables, rules) {}

  std::vector<Id> declare(std::span<const Expr> items) { return atoms_.declare(items); }

  /// There should be one. More have lost their `and`, in what `owner` starts.
  Condition condition(std::span<const Expr> exprs, Expr owner);
  /// The first is the unconditional one. Marks the predicates that they change.
  std::vector<Effect> effects(std::span<const Expr> exprs, Expr owner);

 private:
  Condition condition(Expr expr);
  Condition compound(Expr expr, std::string_view keyword);
  Condition equality(Expr expr);
  void add_effect(Expr expr, std::size_t into, std::vector<Effect>& effects);
  void add_compound(Expr expr, std::string_view keyword, std::size_t into,
                    std::vector<Effect>& effects);
  void add_nested_effect(Expr expr, bool is_forall, std::size_t outer,
                         std::vector<Effect>& effects);
  void add_changed_atom(Expr expr, std::vector<Atom>& atoms);
  std::string_view keyword_at(Expr expr, const Names& keywords) const;

  Vocabulary& vocabulary_;
  AtomReader atoms_;
  std::size_t copied_literals_ = 0;
};

}  // namespace crtr::pddl
