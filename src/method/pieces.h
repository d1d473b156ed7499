#pragma once

#include <optional>
#include <span>

#include "core/key_table.h"
#include "crtr/permutations.h"

namespace crtr::method {

/// One way in which a piece can lie in one slot.
using Point = std::uint16_t;
/// Acts on points as new[i] = old[shuffle[i]].
using Shuffle = std::vector<Point>;
/// What shows at a point: the labels of a whole piece, read from there.
using Look = std::uint8_t;
using Looks = std::vector<Look>;
/// A bit for each of some orbits, which is set if its pieces are in an odd permutation.
using Parity = std::uint8_t;
constexpr std::size_t kParities = 8;

bool is_odd(std::vector<int> permutation);

/// A puzzle as its pieces, which are places whose labels always travel together. Those that no move
/// can change are left out.
class Pieces {
 public:
  static constexpr std::size_t kMostMoves = 256;
  static constexpr std::size_t kMostPlaces = 1024;

  /// Throws Error if the puzzle is too large.
  explicit Pieces(const Permutations& puzzle);

  std::size_t count() const { return homes_.size(); }
  std::size_t points() const { return goal_.size(); }
  const std::vector<Shuffle>& moves() const { return moves_; }
  const Looks& goal() const { return goal_; }
  /// A slot is solved when this one of its points has the goal's look.
  Point home(std::size_t slot) const { return homes_[slot]; }
  std::size_t slot_of(Point point) const { return slots_[point]; }
  /// Moves carry a piece only to the slots of its own orbit.
  std::size_t orbit_of(std::size_t slot) const { return orbits_[homes_[slot]]; }
  Parity parity_of(std::size_t move) const { return parities_[move]; }
  /// How many values that can take.
  std::size_t parities() const { return parity_count_; }

  /// Null if the labels make a piece that the goal does not have. `label_at` takes a place.
  template <class LabelAt>
  const Look* look_at(Point point, const LabelAt& label_at) const {
    return looks_.find(key_of(point, label_at));
  }
  std::optional<Looks> looks_of(std::span<const Cell> labels) const;
  /// Sets the labels of all the pieces.
  void write(std::span<const Look> looks, std::span<Cell> labels) const;
  /// `puzzle` is the one that these are the pieces of.
  void write_state(const Permutations& puzzle, std::span<const Look> looks,
                   std::span<std::uint8_t> state) const;

 private:
  void add_orbit(const Permutations& puzzle, const std::vector<int>& places,
                 const std::vector<std::vector<int>>& companions);
  template <class LabelAt>
  std::uint64_t key_of(Point point, const LabelAt& label_at) const {
    std::uint64_t key = mixed(orbits_[point], 0);
    for (const int place : places_[point]) key = key * 0x100000001b3 + label_at(place);
    return mixed(key, 0);
  }
  void add_stickers(std::size_t first_slot, const std::vector<std::vector<Cell>>& shown);
  void find_parities();

  std::vector<Shuffle> moves_;
  Looks goal_;
  std::vector<Point> homes_;
  std::vector<Parity> parities_;
  std::size_t parity_count_ = 1;
  // For each point.
  std::vector<std::size_t> slots_, orbits_;
  std::vector<std::vector<int>> places_;
  KeyTable<Look> looks_;
  /// Where a place's label is found: its slot's home, and a start in `labels_` for that one's
  /// looks.
  struct Sticker {
    int place = 0;
    Point home = 0;
    std::uint32_t first = 0;
  };
  std::vector<Sticker> stickers_;
  std::vector<Cell> labels_;
};

}  // namespace crtr::method
