#pragma once

#include "crtr/domain.h"

namespace crtr::cube {

/// Solves the cube that `solution` solves, but one piece at a time, each by a fixed sequence of
/// quarter turns that puts the earlier pieces back: a macro table (Korf, 1985). It only makes
/// demonstrations.
Plan solve_by_macros(const Plan& solution);

}  // namespace crtr::cube
