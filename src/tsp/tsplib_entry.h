#pragma once

#include <map>
#include <optional>

#include "tsp/cities.h"

// One instance of a TSPLIB file, between reading its lines and making sense of them.
namespace crtr::tsp {

/// How a matrix is listed. A triangle by columns is the other triangle by rows.
enum class Listing : std::uint8_t {
  function,
  full_matrix,
  upper_row,
  lower_col,
  lower_row,
  upper_col,
  upper_diag_row,
  lower_diag_col,
  lower_diag_row,
  upper_diag_col,
};
constexpr auto names_of(Listing /*listing*/) {
  return name_list("FUNCTION", "FULL_MATRIX", "UPPER_ROW", "LOWER_COL", "LOWER_ROW", "UPPER_COL",
                   "UPPER_DIAG_ROW", "LOWER_DIAG_COL", "LOWER_DIAG_ROW", "UPPER_DIAG_COL");
}

/// The numbers that follow a section's keyword.
struct Numbers {
  std::size_t line = 0;  ///< Of the keyword.
  std::vector<double> all;
  struct Row {
    std::size_t line, end;
  };
  std::vector<Row> rows;

  std::size_t line_of(std::size_t index) const;
};

struct TsplibEntry {
  std::size_t line = 0;  ///< Where it starts.
  std::string type;      ///< TSP, ATSP or nothing.
  std::optional<int> dimension;
  std::optional<Metric> metric;
  std::optional<Listing> listing;
  std::optional<Numbers> coordinates, weights, display, fixed_edges;
};

/// Throws ErrorAtLine if its parts do not fit together.
Problem problem_in(const TsplibEntry& entry);

}  // namespace crtr::tsp
