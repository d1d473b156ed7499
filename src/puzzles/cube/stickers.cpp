#include "puzzles/cube/stickers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "puzzles/algorithm.h"
#include "text/strings.h"

namespace crtr::cube {
namespace {

constexpr std::string_view kSeparators = " \t,;|";

/// The side of the cube whose six colours these are, give or take `slack` of each, or else 0.
int side_of(const Symbols& symbols, int slack) {
  const int side =
      static_cast<int>(std::lround(std::sqrt(static_cast<double>(symbols.size()) / 6)));
  if (side < 2 || std::abs(std::ssize(symbols) - 6 * side * side) > slack) return 0;
  std::map<std::string_view, int> counts;
  for (const std::string_view symbol : symbols) ++counts[symbol];
  const auto fits = [&](const auto& entry) {
    return std::abs(entry.second - side * side) <= slack;
  };
  return counts.size() == 6 && std::ranges::all_of(counts, fits) ? side : 0;
}

Symbols joined(std::span<const Symbols> rows) {
  Symbols all;
  for (const Symbols& row : rows) all.insert(all.end(), row.begin(), row.end());
  return all;
}

/// Whether they have the shape of U above L F R B above D, but for `slack` symbols in all.
bool is_cross(std::span<const Symbols> rows, std::ptrdiff_t slack) {
  const auto side = std::ssize(rows) / 3;
  if (side < 2 || rows.size() % 3 != 0) return false;
  for (std::ptrdiff_t row = 0; row < 3 * side; ++row)
    slack -= std::abs(std::ssize(rows[row]) - (row / side == 1 ? 4 : 1) * side);
  return slack >= 0;
}

/// `order` names the faces as they are written.
Symbols in_our_order(const Symbols& symbols, std::string_view order) {
  Symbols ours;
  for (const char face : kFaces)
    std::copy_n(&symbols[9 * order.find(face)], 9, std::back_inserter(ours));
  return ours;
}

std::optional<State> solvable_cube_in(const Symbols& symbols, std::string_view order) {
  try {
    State colours = colours_by_centres(in_our_order(symbols, order));
    return find_defect(colours) ? std::nullopt : std::optional(std::move(colours));
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// For facelets that make no cube in our order. Stickers hardly ever make one by chance, so if they
/// do in the order of their centres' letters, or of an unfolded cube, that is how they were meant.
std::optional<State> in_another_order(const Symbols& symbols) {
  std::string centres;
  for (int face = 0; face < 6; ++face) centres += symbols[9 * face + 4];
  for (char& letter : centres) letter &= ~0x20;
  const bool names_faces = std::ranges::is_permutation(centres, kFaces);
  if (auto cube = solvable_cube_in(symbols, names_faces ? centres : "ULFRBD")) return cube;
  std::string order(kFaces);
  while (std::ranges::next_permutation(order), order != kFaces) {
    if (solvable_cube_in(symbols, order))
      fail("these faces seem to be in the order {}; write them in the order U R F D L B",
           fmt::join(order, " "));
  }
  return std::nullopt;
}

}  // namespace

Symbols symbols_of(std::string_view line) {
  Symbols symbols;
  for (std::string_view word : split(line, kSeparators)) {
    for (; !word.empty(); word.remove_prefix(symbols.back().size()))
      symbols.push_back(first_character(word));
  }
  return symbols;
}

bool has_marks_of_moves(std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  const auto is_suffix = [](char before, char c) {
    return is_letter(before) && (is_one_of(c, "123") || (c == 'i' && is_one_of(before, kFaces)));
  };
  return std::ranges::any_of(kPrimes, has) || has("(") || has("[") ||
         std::ranges::adjacent_find(line, is_suffix) != line.end();
}

bool looks_like_facelets(std::string_view line) {
  const Symbols symbols = symbols_of(line);
  if (side_of(symbols, 0) == 3) return true;
  if (has_marks_of_moves(line)) return false;
  const bool spaced = split(line, kSeparators).size() == symbols.size();
  if (side_of(symbols, spaced ? 0 : 1) > 0) return true;
  return symbols.size() >= (spaced ? 45 : 27) && symbols.size() <= 63;
}

State parse_facelets(const Symbols& symbols) {
  if (const int side = side_of(symbols, 1); side > 0 && side != 3) {
    fail(
        "these are the facelets of a {0}x{0}x{0} cube, and this domain is the 3x3x3; if they are a "
        "scramble, put it in brackets",
        side);
  }
  if (symbols.size() != kFacelets) {
    fail("a cube has 54 facelets, not {}; if this is a scramble, put it in brackets",
         symbols.size());
  }
  for (const std::string_view symbol : symbols) {
    const auto count = std::ranges::count(symbols, symbol);
    if (count != 9) fail("there are {} of '{}'; each colour needs nine", count, symbol);
  }
  State colours = colours_by_centres(symbols);
  try {
    find_defect(colours);  // For its errors: an unsolvable cube is still a cube.
  } catch (const Error&) {
    if (std::optional<State> cube = in_another_order(symbols)) return std::move(*cube);
    throw;
  }
  return colours;
}

bool is_one_cube(std::span<const Symbols> rows) {
  if (is_cross(rows, rows.size() > 6 ? 3 : 0)) return true;
  const Symbols all = joined(rows);
  // Six faces or their rows may have a typing error. Any other shape could be short scrambles.
  const int side = side_of(all, rows.size() == 6 || rows.size() == 18 ? 1 : 0);
  if (side == 0 || rows.size() < 2) return false;
  const auto ragged =
      std::ranges::count_if(rows, [&](const Symbols& row) { return row.size() % side != 0; });
  return ragged <= (std::ssize(all) == 6 * side * side ? 0 : 1);
}

State parse_facelets(std::span<const Symbols> rows) {
  const Symbols all = joined(rows);
  const auto as_long = [&](const Symbols& row) { return row.size() == rows[0].size(); };
  if (all.size() != kFacelets || (std::ranges::all_of(rows, as_long) && rows.size() != 3))
    return parse_facelets(all);
  if (!is_cross(rows, 0)) fail("a net of facelets must have U above L F R B, and D below");
  Symbols in_order;
  for (const char face : kFaces) {
    const std::size_t in_band = std::string_view("LFRB").find(face);
    const std::size_t band = face == 'U' ? 0 : (face == 'D' ? 2 : 1);
    for (const Symbols& row : rows.subspan(3 * band, 3))
      std::copy_n(&row[band == 1 ? 3 * in_band : 0], 3, std::back_inserter(in_order));
  }
  return parse_facelets(in_order);
}

}  // namespace crtr::cube
