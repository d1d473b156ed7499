#pragma once

#include <vector>

#include "puzzles/sokoban/squares.h"

namespace crtr::sokoban {

enum class Travel : std::uint8_t { forwards, backwards };

/// The parts into which boxes cut the floor.
inline int count_regions(Squares open) {
  int count = 0;
  for (; !open.empty(); ++count) open = open - open.region_of(open.first());
  return count;
}

/// Finds a box's *hauls*: all the ways to leave it after pushing it, or pulling it, while the other
/// boxes stay.
class Hauls {
 public:
  /// Calls `visit(square, reach, open)` for each, nearest first, until that returns false. `open`
  /// is the floor that has no box, and `room` the part of it that this box's square would join.
  /// `allows(push, is_first)` may rule single pushes or pulls out.
  template <class Allows, class Visit>
  void find(Travel travel, Squares open, Square box, const Squares& room, const Squares& reach,
            const Allows& allows, const Visit& visit) {
    const int ahead = travel == Travel::forwards ? -1 : 1;
    ++round_;
    steps_.clear();
    const auto go_on = [&](Square from, const Squares& from_reach, int parent) {
      for (int direction = 0; direction < kDirections; ++direction) {
        const Push push{from, direction};
        const bool is_possible =
            travel == Travel::forwards
                ? from_reach.has(push.behind()) && open.has(push.to())
                : from_reach.has(push.to()) && open.has(push.to() + kSquareStep[direction]);
        if (is_possible && mark(push.to(), direction) != round_ && allows(push, parent < 0))
          steps_.push_back({push, parent});
      }
    };
    go_on(box, reach, -1);
    open.add(box);
    for (last_ = 0; last_ < std::ssize(steps_); ++last_) {
      const Push push = steps_[last_].push;
      if (mark(push.to(), push.direction) == round_) continue;
      ++work_;
      open.remove(push.to());
      const Squares after =
          reach_in(room, push.to(), push.to() + ahead * kSquareStep[push.direction]);
      for (int side = 0; side < kDirections; ++side) {
        if (after.has(push.to() + ahead * kSquareStep[side])) mark(push.to(), side) = round_;
      }
      if (!visit(push.to(), after, open)) return;
      go_on(push.to(), after, last_);
      open.add(push.to());
    }
  }

  /// Of the haul that is being visited.
  bool is_single() const { return steps_[last_].parent < 0; }
  /// The parts into which the box then cuts its room.
  int parts() const { return parts_; }
  std::vector<Push> pushes() const {
    std::vector<Push> way;
    for (int step = last_; step >= 0; step = steps_[step].parent) way.push_back(steps_[step].push);
    return {way.rbegin(), way.rend()};
  }
  /// How many have been visited in all.
  std::uint64_t work() const { return work_; }

 private:
  struct Step {
    Push push;
    int parent;
  };

  /// Also counts the parts, with as few flood fills as the squares round the box allow.
  Squares reach_in(Squares room, Square box, Square player) {
    const int most = sides_apart(room, box);
    room.remove(box);
    parts_ = 1;
    if (most <= 1) return room;
    const Squares reach = room.region_of(player);
    if (reach != room) parts_ = most == 2 ? 2 : 1 + count_regions(room - reach);
    return reach;
  }

  /// The groups of floor beside a square that are not joined through the eight around it.
  static int sides_apart(const Squares& floor, Square square) {
    constexpr int kRow = kLargestSide;
    constexpr std::array kRound{-kRow, 1, kRow, -1, -kRow};
    int parts = 0;
    for (int side = 0; side < kDirections; ++side) {
      const int step = kRound[side];
      const int turn = kRound[side + 1];
      if (floor.has(square + step) &&
          !(floor.has(square + step + turn) && floor.has(square + turn)))
        ++parts;
    }
    return parts;
  }

  std::uint32_t& mark(Square square, int direction) {
    return marks_[square * kDirections + direction];
  }

  std::vector<Step> steps_;
  std::vector<std::uint32_t> marks_ =
      std::vector<std::uint32_t>(kLargestSide * kLargestSide * kDirections);
  std::uint32_t round_ = 0;
  int last_ = 0;
  int parts_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace crtr::sokoban
