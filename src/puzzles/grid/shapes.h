#pragma once

#include "puzzles/grid/row.h"

namespace crtr::grid {

/// 0 unless so many cells make a square.
int square_side(std::size_t cells);

/// Of the rows that start with '#', keeps those that fit the others.
void drop_comments(std::vector<Row>& block);

/// Tells the rows of a grid from boards that have a line each, and gives those their shape.
struct Shapes {
  const GridNotation& notation;
  std::optional<BoardSize> size;  ///< As the domain or the file states it.

  bool is_grid(const std::vector<Row>& block) const;
  bool is_whole_board(const Row& row) const;
  /// Bars between single cells are only separators, unless the board has one column.
  bool has_rows(const Row& row) const;

  // For a board on one line.
  std::optional<int> take_instance_number(Row& row) const;
  /// Throws Error if the line does not say.
  int rows_in(const Row& row) const;
};

}  // namespace crtr::grid
