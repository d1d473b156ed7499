#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace crtr {

using Cell = std::uint16_t;

/// The shape of one network input. With no categories it holds real values instead of cells.
struct Layout {
  int rows = 1;
  int cols = 0;
  int categories = 0;

  std::size_t size() const { return static_cast<std::size_t>(rows) * cols; }
  bool categorical() const { return categories > 0; }
  bool operator==(const Layout&) const = default;
};

/// Network inputs, one after another: in `cells` or in `values`, as the layout says.
struct Observations {
  Layout layout;
  std::vector<Cell> cells;
  std::vector<float> values;

  std::size_t count() const {
    return layout.size() == 0 ? 0 : (cells.size() + values.size()) / layout.size();
  }

  /// Adds room for one categorical observation.
  std::span<Cell> add_cells();

  /// Copies `rows` observations of `source`, starting at `first`.
  void append(const Observations& source, std::size_t first, std::size_t rows = 1);

  /// Empties the list and keeps its memory.
  void reset(const Layout& next_layout);
};

/// Episodes of observations. Episode e spans [starts[e], starts[e + 1]).
struct Trajectories {
  Observations steps;
  std::vector<std::size_t> starts{0};
  std::vector<std::string> features;  ///< A name for each value of a step, if the file had them.

  std::size_t count() const { return starts.size() - 1; }
  std::size_t length(std::size_t episode) const { return starts[episode + 1] - starts[episode]; }

  /// Makes the steps added since the last call an episode, if there are any.
  void end_episode();
};

}  // namespace crtr
