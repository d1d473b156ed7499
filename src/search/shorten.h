#pragma once

#include "crtr/search.h"

namespace crtr {

/// The states that `shorten` may visit under `settings`, whose memory cap holds for it too.
std::int64_t shortener_room(const SearchSettings& settings, const Problem& problem);

}  // namespace crtr
