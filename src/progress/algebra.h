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
  /// For each value, how much of the distance it accounts for, signed as its offset is.
  std::vector<float> blame(std::span<const float> point) const;
};
/// Measures in deviations of the points, whose variances are first raised by `slack`.
Metric in_deviations(const Points& points, double slack);
/// The same for the `tight` points, but a direction counts only as far as most `offsets` vary
/// `least_ratio` times more along it.
Metric contrast(const Points& tight, const Points& offsets, double slack, double least_ratio);

/// Each point's product with each of the `directions`.
Points projected(const Points& points, const Points& directions);
/// For each row of `weights`, the sum of the `directions` with those weights.
Points combined(const Points& weights, const Points& directions);
/// The mean product of every two values.
Points moments(const Points& points);
/// Directions that measure in deviations of a `variance`. They form a triangle.
Points whitening(const Points& variance);
/// The `most` directions, the best first, along which the `broad` offsets are largest beside the
/// `narrow` ones. They measure in deviations of the narrow.
Points telling_directions(const Points& broad, const Points& narrow, double slack,
                          std::size_t most);
/// The `count` directions along which the offsets are largest, scaled to a mean variance of 1.
/// A direction in which the `contexts` have a variance of `tolerated` counts half.
Points principal_directions(const Points& offsets, const Points& contexts, double tolerated,
                            std::size_t count);

}  // namespace crtr::progress
