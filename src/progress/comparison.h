#pragma once

#include <optional>

#include "crtr/progress.h"

// Figures for a progress model that can come out badly, beside those of simpler methods.
namespace crtr::progress {

/// Mean rank correlations with time, from no knowledge of where an episode ends.
struct Correlations {
  double progress = 0;
  double unsmoothed = 0;     ///< From each step alone, as the baselines have to.
  double backwards = 0;      ///< Of the episodes played from end to start.
  double backwards_end = 0;  ///< No correlation, but the mean progress at which those end.
};
Correlations correlate(const Model& model, const Dataset& episodes);

/// The same for a linear regression on time, and for the mean time of the nearest steps.
struct Baselines {
  double ridge = 0;
  double nearest = 0;
};
/// They learn from `demonstrations`, or without those from the model's landmarks.
Baselines baselines(const Model& model, const Dataset* demonstrations, const Dataset& episodes);

/// How well successes are told from failures, as areas under the ROC curve.
struct Separation {
  double success = 0;
  double nearest_end = 0;  ///< By the distance to the nearest demonstration's last step.
};
/// Empty unless the file labels some episodes as successes and some as failures.
std::optional<Separation> separate(const Model& model, const Dataset* demonstrations,
                                   const Dataset& episodes);

}  // namespace crtr::progress
