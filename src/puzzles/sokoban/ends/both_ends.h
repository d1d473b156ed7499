#pragma once

#include <memory>

#include "crtr/explorer.h"

namespace crtr::sokoban {

/// Its plan is in pushes. The level must not be solved already.
std::unique_ptr<Explorer> explore_from_both_ends(const Problem& level, Explorer::Rate rate);

}  // namespace crtr::sokoban
