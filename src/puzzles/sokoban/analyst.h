#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "puzzles/sokoban/corrals.h"
#include "puzzles/sokoban/matching.h"

namespace crtr::sokoban {

/// Works out what the rules prove about one state at a time. It remembers tables of the levels that
/// it has seen, which saves time and never changes an answer.
class Analyst {
 public:
  /// This thread's analyst, looking at `state` until the next call.
  static Analyst& of(const Problem& level, StateView state);

  const Squares& floor() const { return floor_; }
  const Squares& targets() const { return targets_; }
  const Squares& boxes() const { return boxes_; }
  Square player() const { return player_; }
  /// The floor that is still in play. Boxes that are frozen on targets count as walls.
  const Maze& maze() const { return tables_->maze; }
  Squares reach() const { return (floor_ - boxes_).region_of(player_); }

  /// A lower bound, by minimum matching. Nothing if there can be no plan.
  std::optional<int> pushes_left();
  /// Those worth making, by box and then direction.
  const std::vector<Push>& pushes();

 private:
  struct Tables {
    Tables(const Squares& floor, const Squares& targets, std::uint64_t hash)
        : maze(floor, targets), matching(maze.table()), key(hash) {}

    Maze maze;
    Matching matching;
    std::uint64_t key;
  };

  void load_level(const Problem& level);
  void load_state(StateView state);
  Tables& tables_for(const Squares& floor);

  std::unordered_map<std::uint64_t, Tables> known_;
  std::size_t known_bytes_ = 0;
  Corrals corrals_;

  std::vector<std::uint8_t> context_;
  int cols_ = 0;
  std::vector<Square> squares_;  ///< By cell.
  Squares floor_;
  Squares targets_;
  Tables* whole_ = nullptr;  ///< With no box as a wall.

  State state_;
  Square player_ = 0;
  Squares boxes_;
  Squares frozen_;
  Tables* tables_ = nullptr;
  std::vector<int> places_;
  std::vector<Push> pushes_;
  bool knows_pushes_ = false;
};

}  // namespace crtr::sokoban
