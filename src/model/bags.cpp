#include "model/bags.h"

#include <algorithm>
#include <cstdlib>

namespace crtr {

void Bags::fill(const Architecture& network, const Observations& inputs, std::size_t first,
                std::size_t count) {
  starts_.assign(1, 0);
  owners_.clear();
  const std::size_t size = inputs.layout.size() * network.planes();
  for (std::size_t input = 0; input < count; ++input) {
    const auto cells = std::span(inputs.cells).subspan((first + input) * size, size);
    if (network.encoder == Encoder::window) {
      add_windows(cells, network, network.takes_any_size() ? inputs.layout : network.input);
    } else if (network.encoder == Encoder::pairs) {
      add_pairs(cells, network.input.categories);
    } else {
      add_cells(cells, network.input.categories);
    }
    owners_.resize(starts_.size() - 1, input);
  }
}

std::uint32_t* Bags::open(std::size_t most) {
  if (const std::size_t needed = starts_.back() + most; picks_.size() < needed)
    picks_.resize(2 * needed);
  return picks_.data() + starts_.back();
}

void Bags::close(const std::uint32_t* end) { starts_.push_back(end - picks_.data()); }

void Bags::add_cells(std::span<const Cell> cells, std::uint32_t categories) {
  std::uint32_t* pick = open(cells.size());
  for (std::uint32_t i = 0; i < cells.size(); ++i) *pick++ = i * categories + cells[i];
  close(pick);
}

/// Rows go by pair (0 and 1, 0 and 2, ...), then the first cell's kind, then the second's.
void Bags::add_pairs(std::span<const Cell> cells, std::uint32_t categories) {
  std::uint32_t* pick = open(cells.size() * cells.size() / 2);
  std::uint32_t pair_start = 0;
  for (std::size_t first = 0; first < cells.size(); ++first) {
    const std::uint32_t with_first = cells[first] * categories;
    for (const Cell second : cells.subspan(first + 1)) {
      *pick++ = pair_start + with_first + second;
      pair_start += categories * categories;
    }
  }
  close(pick);
}

/// Rows go by place in the window, in reading order, then kind. The anchor's places follow.
void Bags::add_windows(std::span<const Cell> cells, const Architecture& network,
                       const Layout& board) {
  const Windows& windows = network.windows;
  foreground_.clear();
  for (int row = 0; row < board.rows; ++row) {
    for (int col = 0; col < board.cols; ++col) {
      const Cell kind = cells[row * board.cols + col];
      if (kind != windows.background) foreground_.push_back({row, col, kind});
    }
  }
  const int radius = windows.radius;
  const int side = windows.side();
  const int categories = network.input.categories;
  for (const Seen& anchor : foreground_) {
    if (std::ranges::find(windows.anchors, anchor.kind) == windows.anchors.end()) continue;
    std::uint32_t* pick = open(foreground_.size() + 1);
    for (const Seen& cell : foreground_) {
      const int down = cell.row - anchor.row;
      const int across = cell.col - anchor.col;
      *pick = ((down + radius) * side + across + radius) * categories + cell.kind;
      pick += std::max(std::abs(down), std::abs(across)) <= radius ? 1 : 0;
    }
    if (!network.takes_any_size())
      *pick++ = side * side * categories + anchor.row * board.cols + anchor.col;
    close(pick);
  }
}

}  // namespace crtr
