#include "pddl/table.h"

#include <algorithm>
#include <numeric>

#include "core/watch.h"

namespace crtr::pddl {

void Table::sort() {
  Table sorted(width_);
  sorted.cells_.reserve(cells_.size());
  const Index index(*this, ~Columns{0});
  for (const std::uint32_t row : index.order()) {
    if (sorted.size_ == 0 || !std::ranges::equal(sorted[sorted.size_ - 1], (*this)[row]))
      sorted.add((*this)[row]);
  }
  *this = std::move(sorted);
}

Index::Index(const Table& table, Columns columns) : table_(&table), order_(table.size()) {
  check_stop();
  for (std::uint32_t column = 0; column < table.width(); ++column) {
    if ((columns >> column & 1) != 0) columns_.push_back(column);
  }
  std::iota(order_.begin(), order_.end(), 0);
  std::size_t compared = 0;
  const auto goes_first = [&](std::uint32_t left, std::uint32_t right) {
    if (++compared % 65536 == 0) check_stop();
    return is_less(table[left].data(), table[right].data());
  };
  if (!std::ranges::is_sorted(order_, goes_first)) std::ranges::stable_sort(order_, goes_first);
  if (columns_.empty()) return;
  for (std::uint32_t place = 0; place < order_.size(); ++place)
    starts_.resize(table[order_[place]][columns_[0]] + 1, place);
  starts_.push_back(order_.size());
}

bool Index::is_less(const Object* left, const Object* right) const {
  for (const std::uint32_t column : columns_) {
    if (left[column] != right[column]) return left[column] < right[column];
  }
  return false;
}

std::span<const std::uint32_t> Index::find(const Object* key) const {
  if (columns_.empty()) return order_;
  const Object leading = key[columns_[0]];
  if (leading + 1 >= starts_.size()) return {};
  const auto rows = order().subspan(starts_[leading], starts_[leading + 1] - starts_[leading]);
  if (columns_.size() == 1) return rows;
  const auto first = std::ranges::partition_point(
      rows, [&](std::uint32_t row) { return is_less((*table_)[row].data(), key); });
  // Most keys have a row or two, and the caller goes through them all anyway.
  const auto last = std::find_if(
      first, rows.end(), [&](std::uint32_t row) { return is_less(key, (*table_)[row].data()); });
  return {first, last};
}

ObjectSet::ObjectSet(const std::vector<bool>& chosen) : numbers_(chosen.size(), kAbsent) {
  check_stop();
  for (Object object = 0; object < chosen.size(); ++object) {
    if (!chosen[object]) continue;
    numbers_[object] = members_.size();
    members_.add({&object, 1});
  }
}

}  // namespace crtr::pddl
