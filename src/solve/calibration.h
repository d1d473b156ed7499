#pragma once

#include "crtr/estimator.h"

namespace crtr {

constexpr std::size_t kCalibrationEpisodes = 100;

/// Episodes, with the cost that is left at each of their steps.
class CalibrationSet {
 public:
  CalibrationSet() = default;
  /// Every step costs 1.
  explicit CalibrationSet(Trajectories episodes);

  /// The episode ends with the goal as search will ask about it.
  void add(const Rules& rules, const Features& features, const Demonstration& demonstration);
  const Trajectories& episodes() const { return episodes_; }

  /// Fits the map from a model's distance to the cost left, on the episodes that `seconds` allow.
  Calibration calibrate(Estimator& estimator, double seconds) const;

 private:
  Trajectories episodes_;
  std::vector<float> left_;
};

}  // namespace crtr
