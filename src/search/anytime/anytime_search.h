#pragma once

#include "search/attempt.h"

namespace crtr {

/// Ever wider beams over the whole problem, and between them narrow ones over parts of the best
/// plan. What comes next depends on the work that was counted and never on the clock, so more time
/// only adds to what less time does.
void search_any_time(Attempt& attempt, Heuristic& heuristic, const Score& score);

}  // namespace crtr
