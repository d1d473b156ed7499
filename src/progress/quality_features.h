#pragma once

#include "progress/judge.h"

namespace crtr::progress {

QualityFeatures quality_features_of(const Trace& trace, const Reference& reference,
                                    std::size_t idle_steps);

/// Lowers the quality of an episode from its success, for each quality feature that is worse than
/// usual, and adds the doubts.
void judge_quality(const Trace& trace, const Reference& reference, EpisodeProgress& judged);

}  // namespace crtr::progress
