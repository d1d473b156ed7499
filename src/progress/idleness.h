#pragma once

#include "progress/trace.h"

namespace crtr::progress {

/// For each step, from 0 to 1: how little happens in the stillest window around it.
std::vector<float> idleness(const Trace& trace, const Reference& reference);

std::vector<EpisodeProgress::Span> spans_of(const std::vector<float>& idleness);
std::size_t steps_in(const std::vector<EpisodeProgress::Span>& spans);

}  // namespace crtr::progress
