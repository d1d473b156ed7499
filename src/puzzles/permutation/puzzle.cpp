#include "puzzles/permutation/puzzle.h"

#include <algorithm>
#include <numeric>

#include "core/fail.h"
#include "core/limits.h"
#include "text/input_file.h"
#include "text/strings.h"

namespace crtr::perm {

Permutation identity(std::size_t places) {
  Permutation same(places);
  std::iota(same.begin(), same.end(), 0);
  return same;
}

Permutation inverse(const Permutation& permutation) {
  Permutation undone(permutation.size());
  for (int i = 0; i < std::ssize(permutation); ++i) undone[permutation[i]] = i;
  return undone;
}

Permutation then(const Permutation& first, const Permutation& second) {
  Permutation both(first.size());
  for (std::size_t i = 0; i < both.size(); ++i) both[i] = first[second[i]];
  return both;
}

void Puzzle::add(std::string name, Permutation move) {
  if (name.empty() || name.find_first_of(" \t\n,") != std::string::npos) {
    fail("the name {:?} cannot stand in a plan, which spaces and commas divide", name);
  }
  if (std::ranges::count(names, name) > 0) fail("two moves are called {}", name);
  check_range("the number of moves", moves.size() + 1, 1, kMostMoves);
  check_range(fmt::format("the length of move {}", name), move.size(), 2, kMostPlaces);
  check_range("the number of moves times places", (moves.size() + 1) * move.size(), 1,
              kMostEntries);
  if (!moves.empty() && move.size() != moves[0].size()) {
    fail("move {} has {} entries, and move {} has {}", name, move.size(), names[0],
         moves[0].size());
  }
  std::vector<bool> seen(move.size());
  for (const int from : move) {
    if (from < 0 || from >= std::ssize(move)) {
      fail("move {} holds {}; its entries count from 0 to {}", name, from, move.size() - 1);
    }
    if (seen[from]) fail("move {} holds {} twice, so it is not a permutation", name, from);
    seen[from] = true;
  }
  names.push_back(std::move(name));
  moves.push_back(std::move(move));
}

Labels split_labels(std::string_view text) {
  Labels labels;
  for (const std::string_view label : split(text, " \t,;[]()\"'")) labels.emplace_back(label);
  return labels;
}

Text read_puzzle_text(const std::filesystem::path& path) {
  return Text::decode(path.string(), read_bytes(path, limits::kPuzzleFile));
}

}  // namespace crtr::perm
