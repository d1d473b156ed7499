#pragma once

#include "crtr/features.h"

namespace crtr {

/// Puts the cells of `board` in the middle of those of `canvas`, with `padding` round them.
void centre_on_canvas(const Layout& board, std::span<const Cell> cells, const Layout& canvas,
                      Cell padding, std::span<Cell> out);

/// The same features with one layout for all problems, so that they can share a batch. None may
/// be larger than `canvas`, nor smaller unless they have a padding. `features` must outlive them.
std::unique_ptr<const Features> on_canvas(const Features& features, const Layout& canvas);

}  // namespace crtr
