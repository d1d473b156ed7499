#pragma once

#include <array>

#include "data/part.h"

namespace crtr::data {

/// How the values of an array of three axes or more change along each, judged from its beginning.
class AxisTrends {
 public:
  explicit AxisTrends(const Member& array);

  /// How many times more neighbours differ along the second axis than along the first. It is 1
  /// where that cannot be told.
  double roughness_ratio() const;
  /// As a calibration is, which is stored with every step.
  bool is_fixed_along_first() const;
  /// Along time, values differ more the further apart they are. Among episodes they do not.
  bool runs_along_first() const;
  bool runs_along_last() const;

 private:
  /// The mean, for places `lag` apart along the first axis, the second, or all the others as one.
  double mean_gap(std::size_t axis, std::size_t lag) const;
  double growth(std::size_t axis) const;

  std::array<std::size_t, 3> extents_{};
  std::vector<double> values_;
};

}  // namespace crtr::data
