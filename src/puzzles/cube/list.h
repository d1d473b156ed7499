#pragma once

#include "crtr/domain.h"

namespace crtr::cube {

inline Problem problem_from(State state) { return {6, 9, {}, std::move(state)}; }

/// Reads a file of cubes, each a scramble or its facelets, with any titles and comments.
void read_list(Lines& lines, const OnInstance& on_instance);

}  // namespace crtr::cube
