#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "core/state_store.h"
#include "puzzles/board.h"

namespace crtr::sokoban {

/// A cell numbered as if the level had the largest width, so that a row is one machine word.
using Square = int;
constexpr std::array<int, kDirections> kSquareStep{-kLargestSide, kLargestSide, -1, 1};

constexpr int row_of(Square square) { return static_cast<unsigned>(square) / kLargestSide; }
constexpr int col_of(Square square) { return static_cast<unsigned>(square) % kLargestSide; }
inline Square square_of(const Problem& level, int cell) {
  return cell / level.cols * kLargestSide + cell % level.cols;
}
inline int cell_of(const Problem& level, Square square) {
  return row_of(square) * level.cols + col_of(square);
}

/// A set of the squares inside a level's outer wall.
class Squares {
 public:
  using Row = std::uint64_t;

  explicit Squares(int rows = 0) : rows_(rows) { std::fill_n(bits_.begin(), rows, 0); }
  // Most levels use a quarter of the rows, so the rest are never touched.
  Squares(const Squares& other) : rows_(other.rows_) {
    std::copy_n(other.bits_.begin(), rows_, bits_.begin());
  }
  Squares& operator=(const Squares& other) {
    if (this == &other) return *this;
    rows_ = other.rows_;
    std::copy_n(other.bits_.begin(), rows_, bits_.begin());
    return *this;
  }

  int rows() const { return rows_; }
  Row row(int index) const { return bits_[index]; }
  Row& row(int index) { return bits_[index]; }

  bool has(Square square) const { return ((bits_[row_of(square)] >> col_of(square)) & 1) != 0; }
  void add(Square square) { bits_[row_of(square)] |= Row{1} << col_of(square); }
  void remove(Square square) { bits_[row_of(square)] &= ~(Row{1} << col_of(square)); }
  void move(Square from, Square to) {
    remove(from);
    add(to);
  }

  /// In reading order, or -1 if the set is empty.
  Square first() const {
    for (int index = 0; index < rows_; ++index) {
      if (bits_[index] != 0) return index * kLargestSide + std::countr_zero(bits_[index]);
    }
    return -1;
  }
  bool empty() const { return first() < 0; }
  int count() const {
    int total = 0;
    // Most sets are sparse, and popcount is a call where the processor's own is not assumed.
    for_each([&](Square /*square*/) { ++total; });
    return total;
  }
  bool is_within(const Squares& other) const {
    for (int index = 0; index < rows_; ++index) {
      if ((bits_[index] & ~other.bits_[index]) != 0) return false;
    }
    return true;
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int index = 0; index < rows_; ++index) {
      for (Row left = bits_[index]; left != 0; left &= left - 1)
        visit(index * kLargestSide + std::countr_zero(left));
    }
  }
  std::uint64_t hash() const {
    return lasting_hash({reinterpret_cast<const std::uint8_t*>(bits_.data()), rows_ * sizeof(Row)});
  }

  bool operator==(const Squares& other) const {
    return rows_ == other.rows_ &&
           std::equal(bits_.begin(), bits_.begin() + rows_, other.bits_.begin());
  }
  Squares operator|(const Squares& other) const {
    return by_row([&](int index) { return bits_[index] | other.bits_[index]; });
  }
  Squares operator&(const Squares& other) const {
    return by_row([&](int index) { return bits_[index] & other.bits_[index]; });
  }
  Squares operator-(const Squares& other) const {
    return by_row([&](int index) { return bits_[index] & ~other.bits_[index]; });
  }

  Squares with(Square square) const {
    return by_row([&](int index) {
      return bits_[index] | static_cast<Row>(index == row_of(square)) << col_of(square);
    });
  }
  /// With the squares one step away.
  Squares grown() const {
    return by_row([&](int index) { return widened(index) | bits_[index - 1] | bits_[index + 1]; });
  }
  /// With the squares that touch one, even at a corner.
  Squares surrounded() const {
    return by_row(
        [&](int index) { return widened(index - 1) | widened(index) | widened(index + 1); });
  }

  /// The squares that can be walked to from `start`, which must be in the set.
  Squares region_of(Square start) const {
    Squares region(rows_);
    region.add(start);
    for (Row waiting = Row{1} << row_of(start); waiting != 0;) {
      const int index = std::countr_zero(waiting);
      waiting &= waiting - 1;
      Row& found = region.bits_[index];
      found = runs_through(found | region.bits_[index - 1] | region.bits_[index + 1], bits_[index]);
      for (const int next : {index - 1, index + 1})
        waiting |= static_cast<Row>((found & bits_[next] & ~region.bits_[next]) != 0) << next;
    }
    return region;
  }

 private:
  struct Unfilled {};
  Squares(int rows, Unfilled /*tag*/) : rows_(rows) {}

  template <class MakeRow>
  Squares by_row(const MakeRow& make_row) const {
    Squares result(rows_, Unfilled{});
    result.bits_[0] = result.bits_[rows_ - 1] = 0;
    for (int index = 1; index < rows_ - 1; ++index) result.bits_[index] = make_row(index);
    return result;
  }

  Row widened(int index) const { return bits_[index] | bits_[index] << 1 | bits_[index] >> 1; }

  /// The runs of bits in `open` that hold one of `seeds`.
  static Row runs_through(Row seeds, Row open) {
    seeds &= open;
    seeds |= ((open + seeds) ^ open) & open;  // A carry runs upwards by itself.
#pragma GCC unroll 6
    for (int shift = 1; shift < kLargestSide; shift *= 2) {
      seeds |= open & (seeds >> shift);
      open &= open >> shift;
      if (shift == 8 && open == 0) break;  // Runs of 16 are rare.
    }
    return seeds;
  }

  int rows_;
  std::array<Row, kLargestSide> bits_;
};

struct Push {
  Square box = 0;
  int direction = 0;

  Square to() const { return box + kSquareStep[direction]; }
  /// Where the player stands to make it.
  Square behind() const { return box - kSquareStep[direction]; }
  auto operator<=>(const Push&) const = default;
};

}  // namespace crtr::sokoban
