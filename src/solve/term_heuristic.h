#pragma once

#include "crtr/features.h"
#include "crtr/heuristic.h"

namespace crtr {

using RateTerm = std::function<float(std::span<const Cell>)>;

/// Rates a state by the sum of `rate` over its terms, and keeps that up to date as the
/// domain reports their changes. The domain must outlive it.
std::unique_ptr<Heuristic> term_heuristic(const Rules& rules, const Features& features,
                                          RateTerm rate);

}  // namespace crtr
