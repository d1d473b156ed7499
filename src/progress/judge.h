#pragma once

#include "crtr/estimator.h"
#include "crtr/progress.h"
#include "progress/reference.h"

namespace crtr::progress {

/// What each step of an episode shows by itself.
struct Trace {
  Points points;
  std::vector<float> distances;  ///< To the landmarks.
  std::vector<float> readings;   ///< Of progress.
  float oddness = 0;             ///< Of the whole episode's motion model.
};

/// Throws Error if the data does not fit the model.
Trace trace_of(Estimator& estimator, const Sketch& sketch, const Reference& reference,
               const Dataset& data, std::size_t episode);

/// A running mean of the readings, which knows nothing of the step's number or of which way time
/// should run. It does not rise while the steps are unlike the demonstrations.
std::vector<float> follow(const Trace& trace, const Reference& reference);

EpisodeProgress judge(const Trace& trace, const Reference& reference);

}  // namespace crtr::progress
