#pragma once

#include "crtr/domain.h"
#include "puzzles/board.h"

namespace crtr::sokoban {

struct LevelKind {
  static constexpr int kUsualPlays = 12;
  static constexpr int kUsualFloor = 48;

  BoardSize size;
  int boxes = 0;
  int plays = kUsualPlays;  ///< Backward plays of each room. More find a harder start.
  int floor = kUsualFloor;  ///< The least floor, in percent of the cells inside the outer wall.
};

/// A random room with boxes pulled off their targets, after Racanière et al. (2017), and a short
/// solution of it.
Demonstration generate_level(const LevelKind& kind, Rng& rng);

}  // namespace crtr::sokoban
