#pragma once

#include <optional>

#include "crtr/heuristic.h"

// Lights Out as linear equations over two values. A state is one bit per light.
namespace crtr::lights {

/// The domain of a model with no network, whose search follows the solution.
constexpr std::string_view kByAlgebra = "lightsout:algebra";

inline bool is_lit(StateView state, unsigned cell) {
  return ((state[cell / 8] >> (cell % 8)) & 1) != 0;
}
inline void toggle(std::span<std::uint8_t> state, unsigned cell) {
  state[cell / 8] ^= 1 << (cell % 8);
}

inline void press(const Problem& board, std::span<std::uint8_t> state, int cell) {
  const int cols = board.cols;
  const int col = cell % cols;
  const int below = cell + cols < board.rows * cols ? cell + cols : -1;
  for (const int next :
       {cell, cell - cols, below, col > 0 ? cell - 1 : -1, col + 1 < cols ? cell + 1 : -1}) {
    if (next >= 0) toggle(state, next);
  }
}

bool is_solvable(const Problem& board);

/// Rates the moves of a solution to the equations best. That has the fewest presses, unless the
/// board has over a thousand solutions.
std::unique_ptr<Heuristic> solution_follower();

}  // namespace crtr::lights
