#pragma once

#include "crtr/heuristic.h"
#include "search/attempt.h"

namespace crtr {

/// Races a sub-search that follows the heuristic against one that follows the domain's lookahead
/// heuristic, so that a poor model costs only a share of the time. When one has a plan, the other
/// may go on for a while to beat it. The best plan is then shortened and translated.
void search_lazily(Attempt& attempt, Heuristic& heuristic, const Score& score);

}  // namespace crtr
