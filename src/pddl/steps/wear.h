#pragma once

#include <algorithm>

#include "pddl/steps/shapes.h"
#include "pddl/successor_generator.h"
#include "pddl/terms/measures.h"

namespace crtr::pddl {

/// What travel takes from *tanks*, which are levels on a scale that nothing else reads or changes,
/// as of fuel that cannot be bought.
class Wear {
 public:
  /// `measures` must outlive it.
  Wear(const Task& task, const Shapes& shapes, const Measures& measures);

  bool has_tanks() const { return std::ranges::count(is_tank_, true) > 0; }
  bool is_tank(Id predicate) const { return is_tank_[predicate]; }
  Cost of(Step step) const;

 private:
  struct Drain {
    Id predicate;
    Id before, after;  ///< Parameters.
    const Measure* scale;
  };

  std::vector<bool> is_tank_;
  std::vector<std::vector<Drain>> drains_;  ///< By action.
};

}  // namespace crtr::pddl
