#pragma once

#include "pddl/language.h"

namespace crtr::pddl {

/// Which objects can stand where, found without grounding anything.
struct Ranges {
  /// Throws Error if the tables would be too large.
  Ranges(const Schema& rules, const Statement& task);

  std::vector<ObjectSet> of_type;
  /// By predicate and column. No atom that can ever be true has an object outside them.
  std::vector<std::vector<ObjectSet>> of_column;
};

}  // namespace crtr::pddl
