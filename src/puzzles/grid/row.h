#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "puzzles/grid/notation.h"

// What one line of a file of boards holds.
namespace crtr::grid {

/// A row of a grid, or a whole board.
struct Row {
  std::size_t line = 0;
  std::vector<int> cells;
  std::string error;
  std::string label;  ///< Words before the cells.
  /// The cells in each part of the line, where brackets or bars mark parts.
  std::vector<int> parts;
  int words = 0;  ///< Runs of digits, if there are several and all have one length.
  std::optional<BoardSize> as_size;  ///< What it would say as a line above a board.
  /// It starts with '#', which is a cell too. Only the rows around it can tell which it is.
  bool may_be_comment = false;
  bool has_digits = false;
  bool is_all_hashes = false;

  int width() const { return static_cast<int>(cells.size()); }
};

std::string_view without_comment(std::string_view line, const GridNotation& notation);

/// Whether a line parts two boards.
bool is_break(std::string_view line);
/// Whether it is part of a frame round or between the rows of one.
bool is_frame(std::string_view line);

/// Words with at most a few numbers among them. A board with a typing error is not a title, and
/// nor is a row of `width` cells with words after it.
bool is_title(std::string_view line, int width, const GridNotation& notation);

Row read_row(std::string_view line, const GridNotation& notation);

}  // namespace crtr::grid
