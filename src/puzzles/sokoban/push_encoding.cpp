#include "puzzles/sokoban/push_encoding.h"

#include <numeric>

#include "puzzles/sokoban/analyst.h"
#include "puzzles/sokoban/packing.h"

namespace crtr::sokoban {
namespace {

/// The most pushes from a target for each kind of box but the last.
constexpr std::array<int, kSights - kNearestBox - 1> kFurthest{1, 2, 3, 5, 8, 13};

void paint(const Problem& level, const Squares& squares, int sight, std::span<Cell> cells) {
  squares.for_each([&](Square square) { cells[cell_of(level, square)] = sight; });
}

}  // namespace

void encode_sights(const Problem& level, StateView state, std::span<Cell> cells) {
  const Analyst& analyst = Analyst::of(level, state);
  const Maze& maze = analyst.maze();
  const Packing packing = packing_of(packing_order(level), analyst.boxes());
  const Squares boxes = analyst.boxes() & maze.floor();
  std::ranges::fill(cells, kSolid);
  paint(level, maze.floor() - maze.live(), kDeadFloor, cells);
  paint(level, maze.live(), kLiveFloor, cells);
  paint(level, maze.targets(), kLaterTarget, cells);
  paint(level, maze.targets() & packing.next, kNextTarget, cells);
  (maze.floor() - analyst.reach()).for_each([&](Square square) {
    cells[cell_of(level, square)] += kClosedOff;
  });
  boxes.for_each([&](Square box) {
    const int pushes = maze.nearest(maze.place(box, analyst.player()));
    Cell& cell = cells[cell_of(level, box)];
    if (pushes == 0) {
      cell = packing.done.has(box) ? kPackedBox : kEarlyBox;
    } else {
      cell = kNearestBox + (std::ranges::lower_bound(kFurthest, pushes) - kFurthest.begin());
    }
  });
}

void encode_goal_sights(const Problem& level, std::span<Cell> cells) {
  const Analyst& analyst = Analyst::of(level, level.start);
  const Maze whole(analyst.floor().region_of(analyst.player()), analyst.targets());
  const Squares in_play = whole.floor() - frozen_boxes(whole, whole.targets());
  std::ranges::fill(cells, kSolid);
  for (Squares left = in_play; !(left & whole.targets()).empty();) {
    const Maze part(left.region_of((left & whole.targets()).first()), whole.targets());
    paint(level, part.floor(), kDeadFloor, cells);
    paint(level, part.live(), kLiveFloor, cells);
    paint(level, part.targets(), kPackedBox, cells);
    left = left - part.floor();
  }
}

std::vector<Cell> box_sights() {
  std::vector<Cell> sights(kSights - kPackedBox);
  std::iota(sights.begin(), sights.end(), Cell{kPackedBox});
  return sights;
}

}  // namespace crtr::sokoban
