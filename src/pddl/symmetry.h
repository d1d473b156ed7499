#pragma once

#include "pddl/ranges.h"

namespace crtr::pddl {

class Matcher;

/// Two objects are interchangeable in a state if exchanging them changes neither that, nor the
/// goal, nor the fixed facts. An action on one is then as good as the same action on the other.
class Symmetry {
 public:
  Symmetry(const Schema& rules, const Statement& task, const Ranges& ranges);

  /// For the state that `matcher` looks at, gives each object the last one before it with which it
  /// is interchangeable, or else itself.
  void find_twins(Matcher& matcher, std::vector<Object>& twins) const;

 private:
  /// By object, a hash of its type and of all that is said of it, with its own name left out.
  std::vector<std::uint64_t> profiles_;
  std::vector<Object> fixed_twins_;  ///< Final for all objects but the candidates.
  std::vector<Object> candidates_;   ///< Those that share a profile, and that a state may mention.
  std::vector<Id> predicates_;       ///< Those in which it may mention them.
};

}  // namespace crtr::pddl
