#pragma once

#include <string>
#include <string_view>

#include "crtr/domain.h"

// Singmaster's notation for moves.
namespace crtr::cube {

/// The cube that a scramble leaves, held as the scramble leaves it. Throws Error for other text.
State scrambled_by(std::string_view moves);

/// Move 2f turns face f clockwise, and move 2f + 1 turns it back. Slices and wide turns become the
/// face turns that do the same.
Plan parse_face_turns(std::string_view moves);
std::string format_face_turns(const Plan& plan);

/// Whether some of the words are moves, however the rest are spelt.
bool may_hold_moves(std::string_view line);

/// A line of moves, less what timers, solvers and people write round them.
struct MoveLine {
  std::string_view label;  ///< The "3" of "3. R U", or the "Monday" of "Monday: R U".
  std::string_view moves;
};
MoveLine split_move_line(std::string_view line);

}  // namespace crtr::cube
