#pragma once

#include "progress/points.h"

// All that uses Eigen, which is slow to compile.
namespace crtr::progress {

float distance(std::span<const float> from, std::span<const float> to);
/// From `point` to each of `points`.
void squared_distances(const Points& points, std::span<const float> point, std::vector<float>& out);

/// A weight for each value, and then a constant.
struct Linear {
  std::vector<float> weights;

  float operator()(std::span<const float> point) const;
};
/// Least squares, with a penalty on the squares of the weights.
Linear ridge(const Points& inputs, std::span<const float> targets, double penalty);

/// A distance from a centre, which weighs some directions more than others.
struct Metric {
  std::vector<float> centre;
  Points directions;

  float operator()(std::span<const float> point) const;
};
/// Measures in deviations of the points, whose variances are first raised by `slack`.
Metric in_deviations(const Points& points, double slack);
/// The same for the `tight` points, but a direction counts only as far as the `offsets` vary
/// `least_ratio` times more along it.
Metric contrast(const Points& tight, const Points& offsets, double slack, double least_ratio);

}  // namespace crtr::progress
