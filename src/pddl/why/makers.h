#pragma once

#include "pddl/ranges.h"

namespace crtr::pddl {

/// An effect or a derivation that makes atoms of one form true, or false.
struct Maker {
  const Atom* atom = nullptr;
  const Variables* variables = nullptr;
  const Action* action = nullptr;  ///< Null for a derivation, as is the effect.
  const Effect* effect = nullptr;
  const Condition* body = nullptr;  ///< The derivation's, or the effect's condition.

  /// The objects that its variables need for the atom to be `row`, and kNoObject for the others.
  std::optional<std::vector<Object>> binding_for(Row row, const Ranges& ranges) const;
};

class Makers {
 public:
  /// `rules` must outlive it.
  explicit Makers(const Schema& rules);

  std::span<const Maker> of(Id predicate, bool is_true) const {
    return makers_[2 * predicate + (is_true ? 1 : 0)];
  }

 private:
  std::vector<std::vector<Maker>> makers_;
};

/// With kNoObject for each variable that has none in `binding`, or lies beyond it.
std::vector<Object> objects_under(const Atom& atom, Row binding);
/// Gives the variables of `terms` their objects in `row`, unless that is against `binding` or a
/// type. It may then be partly changed.
bool unify(std::span<const Argument> terms, Row row, const Variables& variables,
           const Ranges& ranges, std::span<Object> binding);

}  // namespace crtr::pddl
