#pragma once

#include <optional>

#include "crtr/domain.h"
#include "puzzles/board.h"

namespace crtr::sokoban {

struct VariedKind {
  BoardSize size;  ///< The largest, to which all are padded.
  int most_boxes = 0;
  int plays = 0;  ///< Backward plays of each room. More find a harder start.
};

/// Rooms and passages of any size up to the kind's, with targets scattered or heaped together. The
/// plan is in pushes, and may be far from the shortest.
Demonstration generate_varied_level(const VariedKind& kind, Rng& rng);

/// `level` with only `boxes` of its boxes and as many of its targets, such that they still have a
/// matching. That does not prove that there is a plan. Nothing if no such choice was found.
std::optional<Problem> with_fewer_boxes(const Problem& level, std::size_t boxes, Rng& rng);

/// `level` with wall added below and to the right, which changes no plan.
Problem padded(const Problem& level, BoardSize size);

}  // namespace crtr::sokoban
