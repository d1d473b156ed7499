#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "crtr/domain.h"
#include "puzzles/board.h"

namespace crtr {

struct Grid {
  int rows = 0;
  int cols = 0;
  std::vector<int> cells;
};

struct GridNotation {
  /// Every digit is a cell, separated or not. Otherwise cells are tiles, which all differ, and a
  /// line of them may start with an instance number.
  bool single_digits = false;
  std::string_view zeros;  ///< Symbols that stand for 0.
  std::string_view ones;
  int largest_side = kLargestSide;  ///< Of a square board.
  std::optional<BoardSize> size;    ///< Decides between a grid and one board a line, if given.
};

/// Reads boards written one a line or as grids between blank lines. `build` throws Error for a
/// board that breaks the domain's rules.
void read_grids(Lines& lines, const GridNotation& notation,
                const std::function<Problem(const Grid&)>& build, const OnInstance& on_instance);

}  // namespace crtr
