#pragma once

#include "search/attempt.h"

namespace crtr {

/// Spends an attempt's time on ever cheaper plans, from the one that it would have had anyway. Each
/// pass searches again, more widely than the last, for a plan that beats the best, and then
/// shortens the best. It ends early if it proves that no plan is cheaper, or can try nothing more.
void improve(Attempt& attempt, Heuristic& heuristic, const Score& score);

}  // namespace crtr
