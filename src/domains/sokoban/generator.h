#pragma once

#include "crtr/domain.h"
#include "domains/board.h"

namespace crtr::sokoban {

/// A random room with boxes pulled off their targets, after Racanière et al. (2017), and a short
/// solution of it.
Demonstration generate_level(BoardSize size, int boxes, Rng& rng);

}  // namespace crtr::sokoban
