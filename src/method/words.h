#pragma once

#include <string>

#include "method/pieces.h"

namespace crtr::method {

/// A sequence of moves. A string holds a short one without allocating.
using Word = std::u8string;
using WordView = std::u8string_view;
/// A bit for each move, modulo 64.
using MoveBits = std::uint64_t;

/// What two words of `length` moves in all may come to. More seldom cancel than is allowed for.
constexpr std::size_t at_best(std::size_t length) { return length > 4 ? length - 4 : 0; }

/// What words do, and how they are joined so that moves cancel.
class Words {
 public:
  explicit Words(const Pieces& pieces);

  std::size_t moves() const { return moves_.size(); }
  bool commute(char8_t first, char8_t second) const { return commute_[pair(first, second)] != 0; }
  bool commute(WordView first, WordView second) const;

  /// The move may cancel any earlier one that it can be moved next to, among the last `reach`.
  void append(Word& word, char8_t move, std::size_t reach = SIZE_MAX) const;
  Word joined(Word word, WordView more) const;
  /// It may be far longer, where a move has no inverse and must be repeated.
  Word undone(WordView word) const;
  /// Two words can cancel where they are joined only if these two have a bit in common.
  MoveBits cancelling_after(WordView word) const;
  MoveBits first_moves(WordView word) const;
  Parity parity_of(WordView word) const;

  template <class Value>
  void apply(WordView word, std::span<Value> values) const {
    for (const char8_t move : word) {
      const Point* point = moves_[move].cycles.data();
      for (const Point size : moves_[move].cycle_sizes) {
        const Value first = values[*point];
        for (const Point* last = point + size - 1; point != last; ++point)
          values[point[0]] = values[point[1]];
        values[*point++] = first;
      }
    }
  }
  Shuffle effect_of(WordView word) const;

 private:
  static constexpr int kNothing = -1;
  static constexpr int kNoMove = -2;

  struct Turn {
    std::vector<Point> cycles, cycle_sizes;
    std::size_t order = 1;
    int inverse = kNoMove;
    Parity parity = 0;
    MoveBits merging = 0, commuting = 0;
  };

  static Turn turn_of(const Shuffle& move);
  std::size_t pair(char8_t first, char8_t second) const { return first * moves() + second; }
  /// How often `move` must be made for fewer moves to do the same.
  std::size_t too_often(char8_t move) const;

  std::size_t points_;
  std::vector<Turn> moves_;
  std::vector<std::uint8_t> commute_;
  std::vector<int> products_;  ///< The one move that does as much as two, or one of the constants.
};

}  // namespace crtr::method
