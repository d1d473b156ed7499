#pragma once

#include "progress/judge.h"

namespace crtr::progress {

/// A sample of demonstrations, from which a Reference is made for any network that learns them.
class Survey {
 public:
  /// Of `model`, only the standardisation matters.
  Survey(const Model& model, const Dataset& demonstrations);

  /// How far a step usually is from the other episodes, in deviations of each value.
  double spacing() const { return spacing_; }
  double usual_length() const { return common_.length; }

  /// Less the episodes that do not end as most demonstrations do, unless that is all of them.
  Dataset without_failures(const Dataset& data) const;

  Tensors reference_for(const Model& model) const;

 private:
  Sketch sketch_;
  Reference common_;  ///< All that depends on no network.
  Dataset sample_;
  std::vector<Trace> traces_;  ///< Of the sample, without readings.
  double spacing_ = 0;
};

}  // namespace crtr::progress
