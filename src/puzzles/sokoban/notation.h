#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crtr/domain.h"
#include "puzzles/board.h"

namespace crtr::sokoban {

/// The symbol of each Code.
constexpr std::string_view kSymbols = "# .*$@+";

/// A level has fewer, so a reader need keep no more.
constexpr std::size_t kMostRows = 2 * kLargestSide;

/// As it is written, and the line that it is on.
struct Row {
  std::size_t line;
  std::string symbols;
};

/// The level or its error, with no name yet. There must be a row.
Instance level_from(const std::vector<Row>& rows, const Lines& source);

/// Expands counts such as "3#" and "2(#-)". Throws Error if they are malformed or too large.
std::string expand_run_lengths(std::string_view text);

}  // namespace crtr::sokoban
