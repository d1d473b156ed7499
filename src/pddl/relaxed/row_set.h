#pragma once

#include <algorithm>
#include <optional>

#include "core/watch.h"
#include "pddl/table.h"

namespace crtr::pddl {

/// Keeps each row once, under the number of rows before it, with a few numbers of the caller's
/// after it. Beyond those a row costs 8 to 16 bytes.
class RowSet {
 public:
  RowSet(std::size_t width, std::size_t notes) : width_(width), stride_(width + notes) {}

  std::uint32_t size() const { return size_; }
  Row operator[](std::uint32_t row) const { return {cells_.data() + row * stride_, width_}; }
  /// They are 0 at first, and stay in place until the next row is added.
  std::uint32_t* notes(std::uint32_t row) { return cells_.data() + row * stride_ + width_; }

  std::optional<std::uint32_t> find(Row row) const {
    const std::uint32_t found = slots_[place_of(row)];
    return found == kEmpty ? std::nullopt : std::optional(found);
  }
  /// The row's number, and whether it is new.
  std::pair<std::uint32_t, bool> insert(Row row) {
    if (2 * std::size_t{size_} >= slots_.size()) grow();
    std::uint32_t& slot = slots_[place_of(row)];
    if (slot != kEmpty) return {slot, false};
    for (std::size_t i = 0; i < stride_; ++i) cells_.push_back(i < width_ ? row[i] : 0);
    return {slot = size_++, true};
  }

 private:
  static constexpr std::uint32_t kEmpty = ~std::uint32_t{0};

  bool is_at(std::uint32_t number, Row row) const {
    const Object* own = cells_.data() + number * stride_;
    for (std::size_t i = 0; i < width_; ++i) {
      if (own[i] != row[i]) return false;
    }
    return true;
  }

  std::size_t place_of(Row row) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = hash_of(row) & mask;
    while (slots_[place] != kEmpty && !is_at(slots_[place], row)) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    const std::size_t mask = 2 * slots_.size() - 1;
    slots_.assign(mask + 1, kEmpty);
    for (std::uint32_t row = 0; row < size_; ++row) {
      if (row % 65536 == 65535) check_stop();
      std::size_t place = hash_of((*this)[row]) & mask;
      while (slots_[place] != kEmpty) place = (place + 1) & mask;
      slots_[place] = row;
    }
  }

  std::size_t width_, stride_;
  std::uint32_t size_ = 0;
  std::vector<std::uint32_t> cells_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(8, kEmpty);
};

}  // namespace crtr::pddl
