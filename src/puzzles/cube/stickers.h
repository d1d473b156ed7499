#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/fail.h"
#include "puzzles/cube/facelets.h"

// A cube that is written as the colours of its facelets.
namespace crtr::cube {

using Symbols = std::vector<std::string_view>;

Symbols symbols_of(std::string_view line);

/// Whether a line has a prime, a bracket or a count, which facelets never do.
bool has_marks_of_moves(std::string_view line);

/// Facelets with a few missing, or those of another size of cube, are also a legal scramble. So
/// anything near enough counts as facelets, and gets their error.
bool looks_like_facelets(std::string_view line);

/// Throws Error unless they make up a 3x3x3 cube, which may be unsolvable.
State parse_facelets(const Symbols& symbols);

/// Whether these lines are one cube of any size: unfolded, or a face or a row to each.
bool is_one_cube(std::span<const Symbols> rows);
State parse_facelets(std::span<const Symbols> rows);

template <class Stickers>
State colours_by_centres(const Stickers& stickers) {
  State colours(kFacelets);
  for (int face = 0; face < 6; ++face) {
    for (int i = 0; i < kFacelets; ++i) {
      if (stickers[i] != stickers[9 * face + 4]) continue;
      if (i % 9 == 4 && i / 9 != face) fail("two centres are both '{}'", stickers[i]);
      colours[i] = face;
    }
  }
  return colours;
}

}  // namespace crtr::cube
