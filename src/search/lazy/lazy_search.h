#pragma once

#include "crtr/heuristic.h"
#include "search/attempt.h"

namespace crtr {

/// Races sub-searches that follow the heuristic against others that follow the domain's own
/// guidance, so that a poor model costs only a share of the time. The best plan is then revised,
/// shortened and translated.
void search_lazily(Attempt& attempt, Heuristic& heuristic, const Score& score);

}  // namespace crtr
