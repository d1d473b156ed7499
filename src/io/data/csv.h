#pragma once

#include "crtr/data.h"
#include "crtr/domain.h"

namespace crtr {

/// A header with an episode column, and a row per step.
Trajectories parse_csv(const Text& text, const Notify& notify);

}  // namespace crtr
