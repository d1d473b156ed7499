#pragma once

#include "pddl/task.h"

namespace crtr::pddl {

/// A ground atom, or its negation.
struct GroundLiteral {
  Id predicate = 0;
  bool negated = false;
  std::vector<Object> objects;

  auto operator<=>(const GroundLiteral&) const = default;
};

/// What may ever hold in a task. It may have too much, and never has too little.
struct Reach {
  /// At first, nothing becomes true and anything may become false.
  explicit Reach(const Task& task);
  /// Whatever has its objects in the task's ranges.
  static Reach by_ranges(const Task& task);

  /// These are all by predicate.
  std::vector<Table> made_true;                  ///< With those that are true at the start.
  std::vector<std::optional<Table>> made_false;  ///< Nothing if that is not known.
  /// If there are any, they stand for `made_true`, as the objects that each column may have.
  std::vector<std::vector<Table>> columns;
};

}  // namespace crtr::pddl
