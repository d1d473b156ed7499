#pragma once

#include "crtr/generator.h"
#include "method/words.h"

namespace crtr::method {

/// Makes trajectories from nothing but a puzzle's moves. Each function takes a solved problem, and
/// changes its start.
class Demonstrator {
 public:
  /// Throws Error if the puzzle is past the limits.
  explicit Demonstrator(Permutations puzzle);

  /// A random state, and the plain plan of the puzzle's method.
  Demonstration by_method(Problem solved, Rng& rng) const;
  /// Up to `length` random moves to the goal, of which none cancels another.
  Demonstration direct_walk(Problem solved, std::size_t length, Rng& rng) const;

 private:
  Demonstration starting_at(const Looks& start, Problem problem, const Word& plan) const;

  Permutations puzzle_;
  Pieces pieces_;
  Words words_;
};

}  // namespace crtr::method
