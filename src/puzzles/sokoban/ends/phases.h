#pragma once

#include "puzzles/sokoban/ends/terrain.h"

namespace crtr::sokoban {

/// How far a search has come, as far as its boxes show.
struct Headway {
  int packed = 0;
  int stranded = 0;  ///< Boxes that the next phase would cut off from the targets that are left.
};

/// A way back from the goal on which a box leaves the board at any box's start. Read forwards, each
/// *phase* is some squares to fill. They need not be targets, as a box may have to wait on its way.
class Phases {
 public:
  explicit Phases(const Terrain& terrain);

  Headway headway_of(const Squares& boxes) const;
  /// The same after one more box is put on `square`, given what it was without.
  Headway headway_with(const Squares& boxes, Square square, Headway without,
                       std::size_t phase) const;
  /// The last that the boxes fill.
  std::size_t phase_of(const Squares& boxes) const;

 private:
  struct Phase {
    Squares filled, next, stranding;
    int packed = 0;
  };

  std::vector<Phase> phases_;
  Squares ever_filled_;
};

}  // namespace crtr::sokoban
