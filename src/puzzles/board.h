#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "crtr/domain.h"
#include "domain/parameters.h"

namespace crtr {

constexpr int kLargestSide = 64;

/// Moves on a board are up, down, left and right.
constexpr int kDirections = 4;
constexpr std::array<int, kDirections> kRowStep{-1, 1, 0, 0};
constexpr std::array<int, kDirections> kColStep{0, 0, -1, 1};
constexpr Move opposite(Move direction) { return direction ^ 1; }

/// The cell `length` steps from `cell`, or -1 beyond the edge.
inline int step_from(const Problem& board, int cell, int direction, int length = 1) {
  const int row = cell / board.cols + length * kRowStep[direction];
  const int col = cell % board.cols + length * kColStep[direction];
  const bool inside = row >= 0 && row < board.rows && col >= 0 && col < board.cols;
  return inside ? row * board.cols + col : -1;
}

/// A state that is, or starts with, cell numbers keeps each in two bytes.
inline int cell_at(StateView state, std::size_t index) {
  return state[2 * index] | (state[2 * index + 1] << 8);
}
inline void set_cell_at(std::span<std::uint8_t> state, std::size_t index, int cell) {
  state[2 * index] = cell & 0xff;
  state[2 * index + 1] = cell >> 8;
}

struct BoardSize {
  int rows = 0;
  int cols = 0;

  /// "7" or "5x8".
  std::string text() const;
};

/// Reads the `size` parameter.
std::optional<BoardSize> board_size(Parameters& parameters, int smallest);

/// Reads "row,column", counted from 1.
int parse_cell(const Problem& board, std::string_view text);

/// Its moves are written U, D, L and R, and read in either case.
class FourWayDomain : public Domain {
 public:
  Plan parse_plan(const Problem& board, std::string_view text) const override;
  std::string format_plan(const Problem& board, const Plan& plan) const override;
};

/// Joins the text of each cell, with `between_cells` inside a row and `between_rows` after it.
std::string join_cells(const Problem& board, std::string_view between_cells,
                       std::string_view between_rows, const std::function<std::string(int)>& text);

/// Reads the `plans` parameter: true for `method`, which names how demonstrations are solved, and
/// false for the default, "random".
bool plans_by(Parameters& parameters, std::string_view method);

/// Walks `length` random legal moves from the start of `solved` and returns the way back.
/// `inverse` gives the move that undoes a move.
Demonstration reversed_walk(const Domain& domain, Problem solved, int length, Move (*inverse)(Move),
                            bool may_undo, Rng& rng);

}  // namespace crtr
