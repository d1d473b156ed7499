#pragma once

#include "pddl/pattern.h"

namespace crtr::pddl {

/// The derivations of one layer, in the form in which a Deriver runs them.
struct DerivationLayer {
  struct Way {
    const Derivation* derivation;
    Pattern pattern;
  };
  /// Finds the heads whose bodies may rest on one literal, given that literal's objects.
  struct Trigger {
    const Derivation* derivation;
    const Condition* literal;
    Pattern heads;
    bool proves = false;  ///< Whether each head that it finds is true.
  };

  /// The derivations must outlive it.
  DerivationLayer(std::span<const Derivation> derivations, const Vocabulary& vocabulary,
                  PatternMaker& maker);

  std::vector<Way> finds;                       ///< These bind the head.
  std::map<Id, std::vector<Way>> checks;        ///< By predicate. These are given it.
  std::map<Id, std::vector<Trigger>> triggers;  ///< By the literal's predicate.
};

}  // namespace crtr::pddl
