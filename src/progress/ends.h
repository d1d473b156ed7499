#pragma once

#include "progress/algebra.h"

namespace crtr::progress {

/// How demonstrations end.
struct Ends {
  Metric metric;            ///< 1 for the median of the ends that it was not fitted to.
  std::vector<bool> usual;  ///< For each end. The rest are taken for failures.
};

/// Contrasts the `ends` with their neighbours in time, given as the `offsets` from ends to earlier
/// steps. What the ends share and the earlier steps do not, such as that an object is at its
/// target, is what success means. A third of the ends may be failures.
Ends fit_ends(const Points& ends, const Points& offsets);

}  // namespace crtr::progress
