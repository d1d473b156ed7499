#include "puzzles/permutation/pieces.h"

#include <algorithm>
#include <set>

#include "core/fail.h"
#include "puzzles/permutation/turns.h"

namespace crtr::perm {
namespace {

void check_orbits(const Puzzle& puzzle, const Pattern& pattern) {
  if (puzzle.orbits.empty()) fail("the puzzle has no sets of pieces");
  for (const auto& [name, slots] : pattern) {
    const auto orbit = std::ranges::find(puzzle.orbits, name, &Orbit::name);
    if (orbit == puzzle.orbits.end()) fail("the puzzle has no set of pieces called {:?}", name);
    for (const std::vector<int>* list : {&slots.pieces, &slots.turns, &slots.looks}) {
      if (std::ssize(*list) != orbit->pieces && (list == &slots.pieces || !list->empty()))
        fail("{} has {} pieces, and a list for it has {}", name, orbit->pieces, list->size());
    }
    for (const int turn : slots.turns)
      check_range("an orientation of " + name, turn, 1 - orbit->turns, orbit->turns - 1);
    for (const int piece : slots.pieces) check_range("a piece of " + name, piece, 0, kMostPlaces);
    for (const int looks : slots.looks) {
      if (looks < 0 || (looks > 0 && orbit->turns % looks != 0))
        fail("{} has {} orientations, which {} does not divide", name, orbit->turns, looks);
    }
  }
}

/// Which of a piece's sides is on side `side` of its slot.
int side_at(const Orbit& orbit, const Slots& slots, int slot, int side) {
  return (side - (slots.turns.empty() ? 0 : slots.turns[slot]) + orbit.turns) % orbit.turns;
}

std::string label(const Orbit& orbit, int piece, int side) {
  return orbit.turns == 1 ? fmt::format("{}.{}", orbit.name, piece)
                          : fmt::format("{}.{}.{}", orbit.name, piece, side);
}

}  // namespace

void add_orbit(Puzzle& puzzle, Orbit orbit) {
  constexpr std::size_t kMostOrbits = 1000;
  if (split_labels(orbit.name) != Labels{orbit.name} || orbit.name.starts_with('#'))
    fail("the name {:?} cannot stand in a line of labels", orbit.name);
  if (std::ranges::count(puzzle.orbits, orbit.name, &Orbit::name) > 0)
    fail("two sets of pieces are called {}", orbit.name);
  check_range("the number of pieces", orbit.pieces, 1, kMostPlaces);
  check_range("the number of orientations", orbit.turns, 1, kMostPlaces);
  puzzle.orbits.push_back(std::move(orbit));
  check_range("the number of sets", puzzle.orbits.size(), 1, kMostOrbits);
  std::int64_t places = 0;
  for (const Orbit& each : puzzle.orbits) places += std::int64_t{each.pieces} * each.turns;
  check_range("the number of pieces times orientations", places, 1, kMostPlaces);
}

Permutation move_of(const Puzzle& puzzle, const Pattern& move) {
  check_orbits(puzzle, move);
  Permutation from;
  for (const Orbit& orbit : puzzle.orbits) {
    const auto found = move.find(orbit.name);
    const Slots slots = found == move.end() ? Slots{identity(orbit.pieces)} : found->second;
    Permutation sorted = slots.pieces;
    std::ranges::sort(sorted);
    if (sorted != identity(orbit.pieces) || !slots.looks.empty())
      fail("a move must name each piece of {} once, with a number for its orientation", orbit.name);
    const int first = static_cast<int>(from.size());
    for (int slot = 0; slot < orbit.pieces; ++slot) {
      for (int side = 0; side < orbit.turns; ++side)
        from.push_back(first + slots.pieces[slot] * orbit.turns +
                       side_at(orbit, slots, slot, side));
    }
  }
  return from;
}

Labels labels_of(const Puzzle& puzzle, const Pattern& pattern) {
  check_orbits(puzzle, pattern);
  const std::set<std::string> in_goal(puzzle.goal.begin(), puzzle.goal.end());
  Labels labels;
  for (const Orbit& orbit : puzzle.orbits) {
    const auto found = pattern.find(orbit.name);
    if (found == pattern.end() && !puzzle.goal.empty()) {
      std::copy_n(&puzzle.goal[labels.size()], orbit.pieces * orbit.turns,
                  std::back_inserter(labels));
      continue;
    }
    const Slots slots = found == pattern.end() ? Slots{identity(orbit.pieces)} : found->second;
    for (int slot = 0; slot < orbit.pieces; ++slot) {
      const int piece = slots.pieces[slot];
      int looks = slots.looks.empty() || slots.looks[slot] == 0 ? orbit.turns : slots.looks[slot];
      while (!in_goal.empty() && looks > 1 && !in_goal.contains(label(orbit, piece, looks - 1)))
        --looks;
      for (int side = 0; side < orbit.turns; ++side)
        labels.push_back(label(orbit, piece, side_at(orbit, slots, slot, side) % looks));
    }
  }
  return labels;
}

void add_derived_moves(Puzzle& puzzle, std::vector<Derived> derived) {
  constexpr std::size_t kMostDerived = 1000;
  if (derived.size() > kMostDerived)
    fail("{}: the derived moves are over the limit of {}", derived.back().place, kMostDerived);
  while (!derived.empty()) {
    std::string fault;
    const std::size_t added = std::erase_if(derived, [&](const Derived& move) {
      try {
        puzzle.add(move.name, effect_of(puzzle, move.moves));
        return true;
      } catch (const Error& error) {
        if (fault.empty()) fault = fmt::format("{}: {}", move.place, error.what());
        return false;
      }
    });
    if (added == 0) throw Error(fault);
  }
}

Labels scrambled_by(const Puzzle& puzzle, std::string_view moves) {
  Labels labels;
  for (const int from : effect_of(puzzle, moves)) labels.push_back(puzzle.goal[from]);
  return labels;
}

}  // namespace crtr::perm
