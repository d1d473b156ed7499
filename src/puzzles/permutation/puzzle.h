#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crtr/domain.h"

namespace crtr::perm {

constexpr int kMostPlaces = 65535;
constexpr int kMostMoves = 10000;
constexpr int kMostEntries = 8'000'000;  ///< Moves times places.

/// Acts as new[i] = old[p[i]].
using Permutation = std::vector<int>;
using Labels = std::vector<std::string>;

Permutation identity(std::size_t places);
Permutation inverse(const Permutation& permutation);
/// `first`, then `second`.
Permutation then(const Permutation& first, const Permutation& second);

/// Pieces that can take each other's places, each turned in one of so many ways.
struct Orbit {
  std::string name;
  int pieces = 0;
  int turns = 1;
};

/// What a puzzle's file says, whatever its format.
struct Puzzle {
  std::vector<std::string> names;
  std::vector<Permutation> moves;
  Labels goal;              ///< Empty if the file gives none.
  int first_label = 0;      ///< Of the goal to take then.
  std::string needs_goal;   ///< Why the file's puzzle has no default goal, if it has none.
  std::string kaggle_type;  ///< Picks this puzzle's rows from a puzzles.csv.
  std::vector<std::string> kaggle_types;  ///< All those in its puzzle_info.csv.
  std::vector<Orbit> orbits;  ///< If the file speaks of pieces. Each turn of each has a place.

  /// Throws Error unless `move` is a permutation like the others, under a new and usable name.
  void add(std::string name, Permutation move);
};

/// Labels between spaces, commas, semicolons, brackets or quotes.
Labels split_labels(std::string_view text);

Text read_puzzle_text(const std::filesystem::path& path);

Puzzle read_json(const Text& text);
/// The moves and the goal, as `read_json` takes them.
std::string to_json(const Puzzle& puzzle);

Puzzle read_gap(const Text& text);

}  // namespace crtr::perm
