#pragma once

#include "search/attempt.h"
#include "search/search.h"

// The two steps that every attempt has, but for the lazy search's.
namespace crtr {

using Score = std::function<void(const Query&)>;

/// Runs one search to its end, for a plan that is cheaper than any that `attempt` has, and adds the
/// outcome to that even if it is stopped. Returns how this search ended.
Result search_once(Attempt& attempt, const SearchSettings& settings, Heuristic& heuristic,
                   const Score& score);

/// Shortens and translates the best plan, as far as the attempt's own settings ask.
void finish_plan(Attempt& attempt);

}  // namespace crtr
