#pragma once

#include "puzzles/sokoban/maze.h"

namespace crtr::sokoban {

/// What a search from both ends knows of a level before it starts.
struct Terrain {
  explicit Terrain(Problem own);

  /// Those that the player can get to.
  Squares boxes_in(StateView state) const;
  Square player_in(StateView state) const;
  State after_haul(StateView state, Square from, Square to, Square player) const;
  /// For each square, the fewest pushes to it from each box's start.
  PushTable from_starts() const { return {pushes_from_starts, starts.count()}; }

  Problem level;
  Squares floor, targets, starts;
  std::vector<std::uint16_t> pushes_from_starts;
  std::vector<std::uint16_t> from_nearest_start;
  /// For each square, those where a box would cut one here off from some target, or be cut off by
  /// it.
  std::vector<std::vector<Square>> hindering;
};

}  // namespace crtr::sokoban
