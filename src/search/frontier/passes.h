#pragma once

#include "search/attempt.h"
#include "search/frontier/frontier_search.h"

namespace crtr {

/// Runs one search to its end, for a plan that is cheaper than any that `attempt` has, and adds the
/// outcome to that even if it is stopped. Returns how this search ended.
Result search_once(Attempt& attempt, const SearchSettings& settings, Heuristic& heuristic,
                   const Score& score);

/// Shortens and translates the best plan, as far as the attempt's own settings ask.
void finish_plan(Attempt& attempt);

/// The two in turn.
void search_frontier(Attempt& attempt, Heuristic& heuristic, const Score& score);

}  // namespace crtr
