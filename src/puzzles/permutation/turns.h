#pragma once

#include "puzzles/algorithm.h"
#include "puzzles/permutation/puzzle.h"

// Sequences of a puzzle's named moves, in the notation of twisty puzzles.
namespace crtr::perm {

/// Throws Error for a word that is none of the puzzle's moves.
std::vector<NamedTurn> parse_turns(const Puzzle& puzzle, std::string_view text);

/// What those turns come to. The puzzle must have a move.
Permutation effect_of(const Puzzle& puzzle, std::string_view text);

/// How many times `move` must be made to change nothing. Throws Error if that is over a million.
int order_of(const Permutation& move);

}  // namespace crtr::perm
