#include "pddl/true_atoms.h"

#include <algorithm>

namespace crtr::pddl {

void TrueAtoms::Sorted::change(std::uint64_t rank, bool is_true, Row row) {
  const auto place = std::ranges::lower_bound(ranks, rank);
  if (is_true) {
    rows.insert(place - ranks.begin(), row);
    ranks.insert(place, rank);
  } else {
    rows.erase(place - ranks.begin());
    ranks.erase(place);
  }
}

TrueAtoms::Sorted& TrueAtoms::Grouped::of(Object object, std::size_t width) {
  if (places[object] == 0) {
    groups.emplace_back(width);
    places[object] = groups.size();
  }
  return groups[places[object] - 1];
}

void TrueAtoms::change(const Change& change, Row row) {
  const std::uint64_t rank = change.fact.rank();
  all_.change(rank, change.is_true, row);
  if (row.size() == 1) flags_.set(row[0], change.is_true);
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (Grouped& grouped = by_column_[column]; !grouped.places.empty())
      grouped.of(row[column], row.size()).change(rank, change.is_true, row);
  }
}

const Table& TrueAtoms::with(std::size_t column, Object object) {
  Grouped& grouped = by_column_[column];
  if (grouped.places.empty()) {
    grouped.places.resize(objects_);
    for (std::size_t place = 0; place < all_.ranks.size(); ++place) {
      const Row row = all_.rows[place];
      grouped.of(row[column], row.size()).change(all_.ranks[place], true, row);
    }
  }
  return grouped.places[object] == 0 ? none_ : grouped.groups[grouped.places[object] - 1].rows;
}

}  // namespace crtr::pddl
