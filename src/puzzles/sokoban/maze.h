#pragma once

#include <span>
#include <vector>

#include "puzzles/sokoban/squares.h"

namespace crtr::sokoban {

/// For each place of a box, the fewest pushes between it and each of some squares.
struct PushTable {
  std::span<const std::uint16_t> pushes;
  int columns = 0;

  std::span<const std::uint16_t> operator[](int place) const {
    return pushes.subspan(place * columns, columns);
  }
};

/// How a lone box moves on one connected floor. A box may cut the floor into parts, so its *place*
/// is its square together with the part that holds the player.
class Maze {
 public:
  static constexpr std::uint16_t kNever = 0xffff;

  Maze(const Squares& floor, const Squares& targets);

  const Squares& floor() const { return floor_; }
  const Squares& targets() const { return targets_; }
  /// From the other squares no box ever gets to a target.
  const Squares& live() const { return live_; }
  int target_count() const { return target_count_; }
  int place_count() const { return static_cast<int>(nearest_.size()); }
  std::size_t bytes() const;

  int place(Square box, Square player) const {
    const Node& node = nodes_[index_[box]];
    for (int part = 0; part < node.parts_cut_off; ++part) {
      const auto [begin, end] = node.cut_off[part];
      if (index_[player] >= begin && index_[player] < end) return node.first_place + part + 1;
    }
    return node.first_place;
  }
  int place_after(Push push) const { return place(push.to(), push.box); }

  /// The fewest pushes to each target, in reading order, or kNever.
  PushTable table() const { return {pushes_, target_count_}; }
  std::span<const std::uint16_t> pushes(int place) const { return table()[place]; }
  int nearest(int place) const { return nearest_[place]; }

 private:
  /// Squares are indexed depth first, which makes each part that one cuts off a range of indices.
  struct Node {
    std::uint16_t first_place = 0;
    std::uint16_t parts_cut_off = 0;
    std::array<std::pair<std::int16_t, std::int16_t>, kDirections> cut_off{};
  };

  void index_squares();
  void measure(int places);

  Squares floor_;
  Squares targets_;
  Squares live_;
  int target_count_;
  std::vector<std::int16_t> index_;
  std::vector<Node> nodes_;
  std::vector<std::uint16_t> pushes_;
  std::vector<std::uint16_t> nearest_;
};

/// The boxes that can never move again, as walls, dead squares and each other hold them.
Squares frozen_boxes(const Maze& maze, const Squares& boxes);

/// Whether the box that has just come to `square` freezes some box off the targets.
bool freezes_astray(const Maze& maze, const Squares& boxes, Square square);

}  // namespace crtr::sokoban
