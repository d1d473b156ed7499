#pragma once

#include "method/pieces.h"

namespace crtr::method {

/// What a network reads of a puzzle's pieces: a cell for each slot, with the look at its home, and
/// one for each two kinds of piece that are neighbours at the goal, with the moves that it takes to
/// join them. Two are *joined* if moves that shift both or neither can take them home.
class Portrait {
 public:
  /// Throws Error if the puzzle is too large.
  explicit Portrait(const Permutations& puzzle);

  Layout layout() const;

  /// `label_at` takes a place.
  template <class LabelAt>
  void encode(const LabelAt& label_at, std::span<Cell> cells) const {
    for (std::size_t slot = 0; slot < pieces_.count(); ++slot) {
      const Look* look = pieces_.look_at(pieces_.home(slot), label_at);
      cells[slot] = look != nullptr ? *look : 0;
    }
    add_bonds(cells);
  }

 private:
  static constexpr std::uint8_t kFarthest = 7;

  /// The slots whose homes have one look, as a range of `members_`.
  struct Kind {
    std::uint16_t first = 0, end = 0;
  };
  /// Of the piece that shows a look at a slot's home: its kind, and the point at which it shows the
  /// look of that kind's homes, counted within its orbit.
  struct Sighting {
    std::uint16_t kind = 0, point = 0;
  };
  struct Bond {
    Kind one, other;
    std::size_t row = 0;                  ///< The points in the other's orbit.
    std::vector<std::uint8_t> distances;  ///< For each two points.
  };

  void find_kinds();
  void find_sightings(const Permutations& puzzle);
  void find_bonds();
  std::vector<std::uint8_t> distances_to_join(std::vector<std::pair<Point, Point>> joined) const;
  void add_bonds(std::span<Cell> cells) const;

  Pieces pieces_;
  std::size_t looks_ = 0;
  std::vector<std::size_t> orbit_starts_;  ///< The first point of each, and then the end.
  std::vector<std::uint16_t> kind_of_;     ///< For each slot.
  std::vector<Kind> kinds_;
  std::vector<Sighting> sightings_;  ///< For each slot and look.
  std::vector<Bond> bonds_;
};

}  // namespace crtr::method
