#pragma once

#include <vector>

#include "puzzles/sokoban/squares.h"

namespace crtr::sokoban {

/// The targets in groups, to be filled one group after another so that none blocks a later one. It
/// is advice: it knows nothing of boxes in the way. It stays valid until this thread asks again.
const std::vector<Squares>& packing_order(const Problem& level);

/// How far the packing has come.
struct Packing {
  Squares done;  ///< Targets that were filled in their turn.
  Squares next;  ///< Empty targets whose turn it is.
};
Packing packing_of(const std::vector<Squares>& order, const Squares& boxes);

}  // namespace crtr::sokoban
