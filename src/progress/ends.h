#pragma once

#include "progress/algebra.h"

namespace crtr::progress {

/// How demonstrations end.
struct Ends {
  /// An end that lies this many times as far as is usual is as likely a failure as not.
  static constexpr float kDoubtful = 3;

  Metric metric;            ///< 1 for the median of the ends that it was not fitted to.
  std::vector<bool> usual;  ///< For each end. The rest are taken for failures.
};

/// Contrasts the `ends` with `steps` from all over the episodes. What the ends share and the steps
/// do not, such as that an object is at its target, is what success means. A third of the ends may
/// be failures.
Ends fit_ends(const Points& ends, const Points& steps);

}  // namespace crtr::progress
