#pragma once

#include "train/episodes.h"

namespace crtr {

/// As many sets of cells as there are cells, whose parities tell all that the cells do but change
/// seldom along the episodes. Where each move flips a fixed set of cells, a parity says whether one
/// move has been made an odd number of times. Gradients take very long to find such sets.
std::vector<std::vector<int>> slow_parities(EpisodeSource& episodes);

}  // namespace crtr
