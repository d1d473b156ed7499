#pragma once

#include "method/pieces.h"

namespace crtr::method {

/// The order in which slots are solved, a stage for each. Slots whose pieces look alike follow each
/// other as one *kind*.
struct Order {
  std::vector<Point> homes;
  Looks wanted;
  std::vector<std::uint64_t> salts;
  std::vector<std::size_t> kind_starts;  ///< For each stage, the first of its kind.

  std::size_t stages() const { return homes.size(); }
  bool operator==(const Order&) const = default;

  /// Of what `value` gives for each stage from `first` on.
  template <class Value>
  std::uint64_t hash_of(const Value& value, std::size_t first) const {
    std::uint64_t hash = 0;
    for (std::size_t stage = first; stage < stages(); ++stage) hash += value(stage) * salts[stage];
    return mixed(hash, 0);
  }

  /// The first stage whose slot a word disturbs, or `stages()` if it does nothing that shows. It
  /// may rearrange a kind that is complete. `source` gives the point that it brings to the home of
  /// a stage, and no stage before `first` is looked at.
  template <class Source>
  std::size_t stage_of(const Source& source, const Looks& goal, std::size_t first = 0) const {
    std::size_t wrong = first < stages() ? kind_starts[first] : first;
    while (wrong < stages() && goal[source(wrong)] == wanted[wrong]) ++wrong;
    if (wrong == stages()) return wrong;
    std::size_t stage = kind_starts[wrong];
    while (source(stage) == homes[stage]) ++stage;
    return stage;
  }
};

/// A few that are worth trying. Each keeps as many moves as it can free of the solved slots.
std::vector<Order> likely_orders(const Pieces& pieces);

}  // namespace crtr::method
