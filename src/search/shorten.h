#pragma once

#include "crtr/search.h"

namespace crtr {

/// The states that `shorten` may visit under `settings`, whose memory cap holds for it too.
std::int64_t shortener_room(const SearchSettings& settings, const Problem& problem);

/// `shorten` for a plan that is known to reach the goal. If it is stopped, `plan` has the gains so
/// far.
void shorten_in_place(const Rules& rules, const Problem& problem, Plan& plan, std::int64_t budget);

}  // namespace crtr
