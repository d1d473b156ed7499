#pragma once

#include "crtr/explorer.h"
#include "puzzles/sokoban/ends/hauls.h"
#include "puzzles/sokoban/ends/phases.h"
#include "puzzles/sokoban/matching.h"

namespace crtr::sokoban {

/// What tells positions apart for a search that takes turns among their kinds.
struct Traits {
  int packed = 0;
  int stranded = 0;
  int regions = 0;
  int hindrances = 0;  ///< Pairs of boxes of which one is in the other's way.
  int touched = 0;     ///< Boxes next to where the player can walk.
};

struct Haul {
  Square from = 0, to = 0, player = 0;
  std::uint64_t key = 0;  ///< Of the position that it leads to.
  Traits traits;
  float estimate = 0;
  bool is_rated = false;  ///< Until then the estimate is a guess from its parent's.
  bool is_single = false;
  bool opens = false;  ///< It lets the player onto new floor.
  bool is_advised = false;
};

std::uint64_t key_of(const Squares& boxes, const Squares& reach);

/// Lists, describes and rates the hauls from one position after another. Its *advisers* each pick
/// the one that does most for a trait, after Shoham and Schaeffer's feature space search (2020).
class Outlook {
 public:
  /// `rate` is for going forwards. The terrain must outlive it.
  Outlook(const Terrain& terrain, Travel travel, Explorer::Rate rate);

  /// Returns false if the rules prove that the state is lost. It must stay until the next call.
  bool look_from(StateView state);
  const Traits& traits() const { return own_; }
  float estimate() const { return estimate_; }
  std::vector<Haul>& hauls() { return hauls_; }

  /// Infinite for one that loses.
  float rate(Haul& haul);
  void advise();
  /// About the microseconds that it has spent.
  double work() const;

 private:
  float estimate_of(StateView state);
  void list_hauls(Square box, const Squares& boxes, const Squares& reach, const Maze* maze);
  template <class Wants, class Rank>
  void advise(const Wants& wants, const Rank& rank);
  bool is_alive(Haul& haul);

  const Terrain& terrain_;
  Travel travel_;
  Explorer::Rate rate_;
  std::optional<Phases> phases_;
  Matching to_starts_;
  Hauls finder_;
  std::uint64_t ratings_ = 0;
  std::uint64_t checks_ = 0;

  StateView state_;
  Traits own_;
  float estimate_ = 0;
  std::vector<Squares> regions_;  ///< Of the floor.
  std::vector<Push> allowed_;
  std::vector<int> hindrances_;  ///< For each square, what a box on it would add.
  std::vector<Haul> hauls_;
};

}  // namespace crtr::sokoban
