#pragma once

#include "crtr/heuristic.h"
#include "search/attempt.h"

namespace crtr {

/// Races a lane that follows the heuristic against one that follows the domain's adviser, so that a
/// poor model costs only a share of the time. When one has a plan, the other may go on for a while
/// to beat it. The best plan is then shortened and translated.
void search_lazily(Attempt& attempt, Heuristic& heuristic);

}  // namespace crtr
