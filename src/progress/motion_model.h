#pragma once

#include "progress/algebra.h"

namespace crtr::progress {

/// How the demonstrations move: for each part of the task, a Gaussian over a step together with its
/// recent change. It knows how the values go together, and so is far keener than the landmarks.
struct MotionModel {
  static constexpr std::size_t kParts = 8;

  std::vector<Metric> parts;

  /// Of `episodes`, which are usually `length` steps long.
  static MotionModel fit(const std::vector<const Points*>& episodes, float length);
  /// The distance from a step to the part that it fits best, which four in five steps stay below.
  float oddness(const Points& episode, float length) const;
};

}  // namespace crtr::progress
