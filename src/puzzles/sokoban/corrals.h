#pragma once

#include <vector>

#include "puzzles/sokoban/maze.h"

namespace crtr::sokoban {

/// A state as sets of squares.
struct Position {
  Squares boxes;
  Squares reach;  ///< Where the player can walk.
};

/// Calls `visit(push)` for each push that the player can make, unless it leaves the box where it
/// can reach no target, or freezes a box off the targets.
template <class Visit>
void for_each_push(const Maze& maze, const Position& position, const Visit& visit) {
  Squares boxes = position.boxes;
  position.boxes.for_each([&](Square box) {
    for (int direction = 0; direction < kDirections; ++direction) {
      const Push push{box, direction};
      if (!position.reach.has(push.behind()) || !maze.live().has(push.to()) ||
          boxes.has(push.to()) || maze.nearest(maze.place_after(push)) == Maze::kNever) {
        continue;
      }
      boxes.move(box, push.to());
      const bool lost = freezes_astray(maze, boxes, push.to());
      boxes.move(push.to(), box);
      if (!lost) visit(push);
    }
  });
}

/// A corral is empty floor that boxes keep the player out of.
class Corrals {
 public:
  Corrals();

  /// Removes those of `pushes` that can wait until a corral has been seen to, or all of them if one
  /// never can be. Some plan with the fewest pushes always remains. `maze_key` names the maze.
  void prune(const Maze& maze, std::uint64_t maze_key, const Position& position,
             std::vector<Push>& pushes);

 private:
  struct Attempt {
    Position position;
    /// What neither the player nor a box has ever entered. It only shrinks, since anywhere else a
    /// box that was dropped may stand on a target.
    Squares closed;
  };

  bool stays_closed(const Maze& maze, std::uint64_t maze_key, const Position& position,
                    const Squares& corral);
  bool search_fails(const Maze& maze, const Attempt& start);

  /// The hashes of recent questions, with the answer in the lowest bit.
  std::vector<std::uint64_t> answers_;
  std::vector<std::uint64_t> seen_;
  std::vector<Attempt> waiting_;
};

}  // namespace crtr::sokoban
