#pragma once

#include "search/attempt.h"

namespace crtr {

/// A short best-first search, whose plans are better, and then the domain's own from both ends.
void search_from_both_ends(Attempt& attempt, Heuristic& heuristic, const Score& score);

}  // namespace crtr
