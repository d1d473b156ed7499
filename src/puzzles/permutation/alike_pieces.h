#pragma once

#include "puzzles/permutation/puzzle.h"

namespace crtr::perm {

/// The goal for PuzzleGeometry's `ip`, which lists the first sticker of each piece, with those of
/// alike pieces together. A piece's other stickers follow its first. Each sticker is labelled with
/// the lowest number, from 1, of those that look like it. Empty if no two are alike.
Labels label_alike_pieces(const std::vector<std::vector<int>>& alike,
                          const std::vector<Permutation>& moves);

}  // namespace crtr::perm
