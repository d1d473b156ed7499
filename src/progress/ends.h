#pragma once

#include "progress/algebra.h"

namespace crtr::progress {

/// The distance from the demonstrations' ends at which a failure is as likely as not.
constexpr float kDoubtfulEnd = 4;

/// How demonstrations end.
struct Ends {
  Metric metric;
  std::vector<bool> usual;  ///< For each end. The rest are taken for failures.
};

/// Contrasts the `ends` with the starts, given as the `offsets` from ends to early steps. What the
/// ends share and most starts do not, such as that an object is at its target, is what success
/// means. A third of the ends may be failures, but the first `vouched` are not, and those in `bad`
/// are.
Ends fit_ends(const Points& ends, const Points& offsets, std::size_t vouched, const Points& bad);

}  // namespace crtr::progress
