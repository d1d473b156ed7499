#pragma once

#include "puzzles/permutation/puzzle.h"

namespace crtr::perm {

/// Each place's label, as its number among the goal's distinct labels.
using Kinds = std::vector<Cell>;

/// What can be told about a puzzle from its moves, without solving it.
class Group {
 public:
  Group(std::vector<Permutation> moves, Kinds goal);

  const std::vector<Permutation>& moves() const { return moves_; }
  const Kinds& goal() const { return goal_; }

  /// A reason, if labels lie where no move can fetch them from, or in the wrong parity.
  std::optional<std::string> why_unsolvable(const Kinds& start, int wildcards) const;

  /// A start, and `length` random moves that lead from it to the goal. It undoes them from the
  /// goal, so the plan needs no inverse that the file does not list.
  std::pair<Kinds, Plan> walk_back(int length, Rng& rng) const;

  /// A rough count of the moves that the farthest state needs.
  double estimate_diameter() const;
  /// The logarithm of the arrangements that keep each label in its orbit.
  double log_arrangements() const;

 private:
  std::vector<Permutation> moves_;
  Kinds goal_;
  std::vector<int> orbit_;  ///< The same for places between which moves can carry a label.
};

}  // namespace crtr::perm
