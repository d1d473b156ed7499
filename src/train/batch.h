#pragma once

#include <cstdint>
#include <vector>

#include "crtr/observations.h"

namespace crtr {

/// What one training step learns from.
struct Batch {
  /// Contrastive: all states, then their futures, then any extra negatives, then any siblings, then
  /// each trajectory's end if a loss needs it. Supervised: a state and its future in turn. Value
  /// iteration and policy: the states.
  Observations inputs;
  /// Ranking: the steps of each state and its future. Supervised: the gap of each pair. Value
  /// iteration: the moves left from each state where the rules tell (0 at the goal, 1 beside it),
  /// else -1. Policy: the move taken.
  std::vector<std::int64_t> labels;
  /// Value iteration: the children of the states labelled -1, and whose they are.
  Observations children;
  std::vector<std::int64_t> parents;
  /// For each state and future in turn, `most_siblings` numbers: which of the siblings in `inputs`
  /// are its own, counted from 1, and then zeros.
  std::vector<std::int64_t> siblings;
};

}  // namespace crtr
