#pragma once

#include <map>

#include "puzzles/permutation/puzzle.h"

// Puzzles that are defined by pieces and their turns, as in ksolve, twsearch and cubing.js.
namespace crtr::perm {

/// For each slot of an orbit: a piece's number from 0, and its turn. In a move, the slot that the
/// piece comes from, and the turn that it gains.
struct Slots {
  std::vector<int> pieces;
  std::vector<int> turns;  ///< Empty if all are 0.
  /// In a pattern: how many of the piece's turns look different. Empty, or 0, for all of them.
  std::vector<int> looks;
};

/// By orbit. One that is left out stays as it is.
using Pattern = std::map<std::string, Slots>;

// These throw Error for what does not fit the puzzle's orbits.
void add_orbit(Puzzle& puzzle, Orbit orbit);
Permutation move_of(const Puzzle& puzzle, const Pattern& move);
/// Such as "EDGES.3.1", for turn 1 of piece 3. Once the puzzle has a goal, a piece looks as it does
/// there.
Labels labels_of(const Puzzle& puzzle, const Pattern& pattern);

/// A move that is written as a sequence of others.
struct Derived {
  std::string name;
  std::string moves;
  std::string place;  ///< "source:line".
};
/// They may use each other in any order.
void add_derived_moves(Puzzle& puzzle, std::vector<Derived> derived);

bool is_ksolve(const Text& text);
Puzzle read_ksolve(const Text& text);
/// If the next line opens one of ksolve's scrambles, takes it whole. The labels are those of the
/// scrambled puzzle, and the error has its line.
struct Scramble {
  std::string name;
  Labels labels;
  std::string error;
};
std::optional<Scramble> take_ksolve_scramble(const Puzzle& puzzle, Lines& lines);

class JsonFile;
Puzzle read_kpuzzle(const JsonFile& file);
/// A KPattern, as JSON.
Labels parse_kpattern(const Puzzle& puzzle, std::string_view text);

/// The labels after `moves` are made from the goal.
Labels scrambled_by(const Puzzle& puzzle, std::string_view moves);

}  // namespace crtr::perm
