#pragma once

#include <string>
#include <string_view>

#include "crtr/domain.h"

namespace crtr::cube {

/// Reads 54 facelets or a scramble. Throws Error for anything that is not a cube.
State parse_state(std::string_view line);

/// Whether a line is words rather than an attempt at a cube.
bool is_title(std::string_view line);

/// Move 2f turns face f clockwise, and move 2f + 1 turns it back.
Plan parse_face_turns(std::string_view text);
std::string format_face_turns(const Plan& plan);

}  // namespace crtr::cube
