#pragma once

#include <functional>
#include <span>
#include <vector>

#include "crtr/observations.h"
#include "crtr/rules.h"

namespace crtr {

/// A problem whose moves are always legal, and only rearrange labels among places.
struct Permutations {
  /// One for each of the problem's moves. It acts as new[i] = old[move[i]].
  std::vector<std::vector<int>> moves;
  /// Each place's label at the goal. Labels may repeat.
  std::vector<Cell> goal;
  /// From a state to its labels, and back.
  std::function<void(StateView, std::span<Cell>)> read;
  std::function<void(std::span<const Cell>, std::span<std::uint8_t>)> write;
};

}  // namespace crtr
