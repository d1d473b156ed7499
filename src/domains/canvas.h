#pragma once

#include "crtr/domain.h"

namespace crtr {

/// Puts the cells of `board` in the middle of those of `canvas`, with `padding` round them.
void centre_on_canvas(const Layout& board, std::span<const Cell> cells, const Layout& canvas,
                      Cell padding, std::span<Cell> out);

/// The same domain with one layout for all its problems, so that they can share a batch. None may
/// be larger than `canvas`, nor smaller unless the domain has a padding.
std::shared_ptr<const Domain> on_canvas(const Domain& domain, const Layout& canvas);

}  // namespace crtr
