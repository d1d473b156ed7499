#pragma once

#include "progress/doubt.h"
#include "progress/trace.h"

namespace crtr::progress {

QualityFeatures quality_features_of(const Trace& trace, const Reference& reference,
                                    std::size_t idle_steps);

/// One for each quality feature, which weighs as much as that is worse than usual.
Doubts doubts_of_quality(const Trace& trace, const Reference& reference,
                         const std::vector<EpisodeProgress::Span>& idle_spans);

}  // namespace crtr::progress
