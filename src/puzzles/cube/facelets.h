#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "crtr/domain.h"

namespace crtr::cube {

constexpr int kFacelets = 54;
constexpr std::string_view kFaces = "URFDLB";

/// Acts as new[i] = old[p[i]].
using Permutation = std::array<std::uint8_t, kFacelets>;

Permutation identity();
/// `first`, then `second`.
Permutation then(const Permutation& first, const Permutation& second);
Permutation inverse(const Permutation& permutation);
Permutation power(Permutation base, int exponent);

/// A clockwise quarter turn, seen from `face`, of the layers `nearest` to `farthest` from it (0-2).
Permutation turn(int face, int nearest, int farthest);

constexpr int kQuarterTurns = 12;
/// The moves: each face clockwise, then anticlockwise.
std::array<Permutation, kQuarterTurns> quarter_turns();

/// The colour of each facelet, where a colour is the face whose centre has it.
State solved();

constexpr int kPieces = 20;
constexpr int kPieceCodes = 24;

/// For the twelve edge places and then the eight corner places: which piece is there, and how it
/// is turned, as piece * stickers + turn.
void encode_pieces(StateView colours, std::span<Cell> cells);

/// Paints each piece of `colours` as the solved cube has the place where `goal` has that piece.
State recolour(StateView colours, StateView goal);

/// Throws Error if the stickers do not make up the twelve edges and eight corners. Returns a
/// reason if they do, but no turns can solve them.
std::optional<std::string> find_defect(StateView colours);

}  // namespace crtr::cube
