#pragma once

#include <cstdint>
#include <vector>

#include "crtr/domain.h"
#include "puzzles/board.h"

// A level's context is the wall, floor or target on each cell, with wall all round the edge. Its
// state is the player's cell and then the boxes' cells in increasing order.
namespace crtr::sokoban {

/// The codes of the paper's published networks.
enum Code : std::uint8_t { kWall, kFloor, kTarget, kBoxOnTarget, kBox, kPlayer, kPlayerOnTarget };
constexpr int kCodes = 7;

inline int offset(const Problem& level, int direction) {
  return kRowStep[direction] * level.cols + kColStep[direction];
}

inline std::size_t box_count(StateView state) { return state.size() / 2 - 1; }

/// The index in `state` of the box on `cell`, or 0.
inline std::size_t find_box(StateView state, int cell) {
  for (std::size_t index = 1; index <= box_count(state); ++index) {
    if (cell_at(state, index) == cell) return index;
  }
  return 0;
}

/// Puts box `index` on `cell` and restores the order.
inline void move_box(std::span<std::uint8_t> state, std::size_t index, int cell) {
  for (; index > 1 && cell_at(state, index - 1) > cell; --index) {
    set_cell_at(state, index, cell_at(state, index - 1));
  }
  for (; index < box_count(state) && cell_at(state, index + 1) < cell; ++index) {
    set_cell_at(state, index, cell_at(state, index + 1));
  }
  set_cell_at(state, index, cell);
}

State make_state(int player, std::vector<int> boxes);
std::vector<int> boxes_of(StateView state);

constexpr int kUnreachable = 1 << 20;

/// For each cell, the fewest pushes that take a lone box from there to one of `targets`.
std::vector<int> push_distances(const Problem& level, std::vector<int> targets);
std::vector<int> targets_of(const Problem& level);

/// Where the player can walk without pushing.
class Walks {
 public:
  explicit Walks(const Problem& level);

  void explore(int player, const std::vector<int>& boxes);

  bool is_free(int cell) const { return steps_[cell] != kBlocked; }
  bool reaches(int cell) const { return steps_[cell] >= 0; }
  int steps_to(int cell) const { return steps_[cell]; }
  const std::vector<int>& reached() const { return reached_; }
  /// Adds the moves of a shortest walk to `cell`.
  void append_walk(int cell, Plan& plan) const;

 private:
  static constexpr std::int16_t kBlocked = -2;
  static constexpr std::int16_t kUnseen = -1;

  std::array<int, kDirections> offsets_{};
  std::vector<std::int16_t> empty_;
  std::vector<std::int16_t> steps_;
  std::vector<int> reached_;
};

}  // namespace crtr::sokoban
