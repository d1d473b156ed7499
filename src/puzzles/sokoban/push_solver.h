#pragma once

#include <optional>

#include "crtr/domain.h"

namespace crtr::sokoban {

/// A near-optimal plan by weighted A* over pushes, or nothing if the level takes too long. It makes
/// demonstrations; it never answers for a learned heuristic.
std::optional<Plan> solve_by_pushes(const Problem& level);

}  // namespace crtr::sokoban
