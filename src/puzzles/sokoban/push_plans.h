#pragma once

#include <vector>

#include "puzzles/sokoban/level.h"
#include "puzzles/sokoban/squares.h"

namespace crtr::sokoban {

inline Push push_of(const Problem& level, StateView state, Move move) {
  return {square_of(level, cell_at(state, move / kDirections + 1)), move % kDirections};
}
inline Move move_of(const Problem& level, StateView state, Push push) {
  return (find_box(state, cell_of(level, push.box)) - 1) * kDirections + push.direction;
}

/// Changes `state`, in which `open` is the floor that has no box.
inline void make_push(const Problem& level, Squares open, Push push,
                      std::span<std::uint8_t> state) {
  open.move(push.to(), push.box);
  move_box(state, find_box(state, cell_of(level, push.box)), cell_of(level, push.to()));
  set_cell_at(state, 0, cell_of(level, open.region_of(push.box).first()));
}

/// The steps that make a legal plan's pushes, by the shortest walks. If the plan solves the level
/// and `budget` is positive, takes the way with the fewest steps through that many positions near
/// it, until that gains nothing.
Plan plan_in_steps(const Problem& level, const Plan& plan, std::int64_t budget);

/// The moves for `pushes`, with any that a corral makes urgent brought forward. Throws Error if
/// they cannot be part of a solution.
Plan plan_of_pushes(const Problem& level, std::vector<Push> pushes);
/// The same for the pushes among legal `steps`.
Plan plan_in_pushes(const Problem& level, const Plan& steps);

}  // namespace crtr::sokoban
