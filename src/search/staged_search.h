#pragma once

#include "search/attempt.h"

namespace crtr {

/// Ever wider beams over the macros of a method that is worked out from the moves.
void search_by_stages(Attempt& attempt, Heuristic& heuristic, const Score& score);

}  // namespace crtr
