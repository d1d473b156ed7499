#pragma once

#include <span>
#include <vector>

#include "crtr/model.h"

// Finds the few cells of a board that matter, a vector of cells at a time.
namespace crtr {

/// The cells that get a window, in reading order.
void find_anchors(std::span<const Cell> cells, const Windows& windows,
                  std::vector<std::uint32_t>& places);

void find_changes(std::span<const Cell> before, std::span<const Cell> after,
                  std::vector<std::uint32_t>& places);

/// 0 if there are none.
Cell largest_cell(std::span<const Cell> cells);

}  // namespace crtr
