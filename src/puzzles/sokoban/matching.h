#pragma once

#include <optional>
#include <span>
#include <vector>

#include "puzzles/sokoban/maze.h"

namespace crtr::sokoban {

/// The cheapest way to give each box a target of its own, by the Hungarian method. It keeps its
/// last answer and seats only the boxes that have moved since, which never changes the total.
class Matching {
 public:
  explicit Matching(PushTable table);

  /// The pushes in all, or nothing if the boxes cannot all be seated. Takes one place per target.
  std::optional<int> solve(PushTable table, std::span<const int> places);

 private:
  static constexpr int kNone = -1;

  bool seat(PushTable table, int place);

  std::vector<int> seated_;             ///< For each target, the place of its box.
  std::vector<int> price_;              ///< Each box has a target with the least pushes plus price.
  std::vector<std::uint8_t> unseated_;  ///< By place.
  std::vector<int> cost_;
  std::vector<int> via_;
  std::vector<int> open_;
};

}  // namespace crtr::sokoban
