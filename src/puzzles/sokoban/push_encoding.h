#pragma once

#include <span>
#include <vector>

#include "crtr/domain.h"

namespace crtr::sokoban {

/// What a model of pushes sees on a cell. No kind has a direction, so a board can be turned or
/// mirrored, and a push changes few cells, so most windows stay as they were.
enum Sight : std::uint8_t {
  kSolid,  ///< A wall, a box that is frozen on a target, or floor that those seal off.
  kDeadFloor,
  kLiveFloor,
  kLaterTarget,
  kNextTarget,               ///< In the packing order.
  kClosedOff = kNextTarget,  ///< Added to the four above where the player cannot walk.
  kPackedBox = 2 * kClosedOff + 1,
  kEarlyBox,    ///< On a target whose turn has not come.
  kNearestBox,  ///< One push from a target. The kinds after it are ever further.
};
constexpr int kSights = kNearestBox + 7;

void encode_sights(const Problem& level, StateView state, std::span<Cell> cells);
/// A box on every target, with all the floor in reach, since the player may end anywhere.
void encode_goal_sights(const Problem& level, std::span<Cell> cells);
std::vector<Cell> box_sights();

}  // namespace crtr::sokoban
