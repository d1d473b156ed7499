#pragma once

#include "crtr/recipe.h"
#include "crtr/rng.h"

namespace crtr {

struct Pair {
  std::size_t now = 0;
  std::size_t later = 0;
};

/// A state of a trajectory with `length` states, and one a geometric number of steps later.
Pair draw_pair(std::size_t length, const Recipe& recipe, Rng& rng);

}  // namespace crtr
