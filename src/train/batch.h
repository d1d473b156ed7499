#pragma once

#include <cstdint>
#include <vector>

#include "crtr/observations.h"

namespace crtr {

/// What one training step learns from.
struct Batch {
  /// Contrastive: all states, then their futures, then any extra negatives, then for ranking each
  /// trajectory's end. Supervised: a state and its future in turn. Value iteration: the states.
  Observations inputs;
  /// Ranking: the steps of each state and its future. Supervised: the gap of each pair. Value
  /// iteration: the moves left from each state where the rules tell (0 at the goal, 1 beside it),
  /// else -1.
  std::vector<std::int64_t> labels;
  /// Value iteration: the children of the states labelled -1, and whose they are.
  Observations children;
  std::vector<std::int64_t> parents;
};

}  // namespace crtr
