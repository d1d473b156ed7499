#pragma once

#include "crtr/estimator.h"
#include "progress/follower.h"

namespace crtr::progress {

/// What is known of each step of an episode.
struct Trace {
  Points points;
  std::vector<float> distances;  ///< To the landmarks.
  std::vector<float> alone;      ///< The network's reading of each step by itself.
  float oddness = 0;             ///< Of the whole episode's motion model.
  /// From a Follower.
  std::vector<float> readings, means;

  /// Fills those in, and returns the follower.
  Follower follow(const Reference& reference);
};

/// Not yet followed. Throws Error if the data does not fit the model.
Trace trace_of(Estimator& estimator, const Sketch& sketch, const Reference& reference,
               const Dataset& data, std::size_t episode);

}  // namespace crtr::progress
