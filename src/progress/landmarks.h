#pragma once

#include "progress/points.h"

namespace crtr::progress {

/// Where the demonstrations go. A model keeps these only as pools: each is the rounded mean of
/// several steps from several episodes, and no step is in two, so none can be worked out.
struct Landmarks {
  static constexpr std::size_t kStepsEach = 32;
  /// Episode e is in fold e % kFolds.
  static constexpr std::size_t kFolds = 4;

  Points points;
  /// The share of an episode that lies before each point: 0 for a start, and 1 for an end.
  std::vector<float> gone;
  /// Otherwise they are steps, as in a model of version 2.
  bool are_pools = true;

  /// Of `kStepsEach` evenly spaced steps from each episode, an episode after another.
  static Landmarks of_steps(Points steps);
  /// Only of steps, like `pooled`.
  std::size_t episodes() const { return points.count() / kStepsEach; }
  /// Of all episodes, or of all but a fold's if there are others.
  Landmarks pooled(std::size_t without_fold = kFolds) const;

  /// From each point to the nearest pool. Among steps it is to the third nearest episode, since the
  /// nearest may be its own.
  std::vector<float> distances(const Points& from) const;
  std::span<const float> nearest(std::span<const float> point) const;
  float distance_to_starts(std::span<const float> point) const;
};

}  // namespace crtr::progress
