#include "model/bags.h"

#include <algorithm>

namespace crtr {

void Bags::fill(const Architecture& network, const Observations& inputs, std::size_t first,
                std::size_t count) {
  clear();
  const std::size_t size = inputs.layout.size() * network.planes();
  for (std::size_t input = 0; input < count; ++input) {
    const auto cells = std::span(inputs.cells).subspan((first + input) * size, size);
    if (network.encoder == Encoder::terms) {
      for (const std::uint32_t term : inputs.terms[first + input])
        add_term(inputs.terms.cells(term));
    } else if (network.encoder == Encoder::window) {
      add_windows(cells, network, network.takes_any_size() ? inputs.layout : network.input);
    } else if (network.encoder == Encoder::pairs) {
      add_pairs(cells, network.input.categories);
    } else {
      add_cells(cells, network.input.categories);
    }
    owners_.resize(starts_.size() - 1, input);
  }
}

void Bags::clear() {
  starts_.assign(1, 0);
  owners_.clear();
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

void Bags::add_windows(std::span<const Cell> cells, const Architecture& network,
                       const Layout& board) {
  const Windows& windows = network.windows;
  for (int place = 0; place < std::ssize(cells); ++place) {
    if (cells[place] != windows.background &&
        std::ranges::find(windows.anchors, cells[place]) != windows.anchors.end())
      add_window(cells, network, board, place);
  }
}

/// Rows go by place in the window, in reading order, then kind. The anchor's places follow.
void Bags::add_window(std::span<const Cell> cells, const Architecture& network, const Layout& board,
                      int place) {
  const int radius = network.windows.radius;
  const int side = network.windows.side();
  const int background = network.windows.background;
  const int categories = network.input.categories;
  const int top = place / board.cols - radius;
  const int left = place % board.cols - radius;
  const int bottom = std::min(top + side, board.rows);
  const int right = std::min(left + side, board.cols);
  std::uint32_t* pick = open(side * side + 1);
  for (int row = std::max(top, 0); row < bottom; ++row) {
    for (int col = std::max(left, 0); col < right; ++col) {
      const Cell kind = cells[row * board.cols + col];
      *pick = ((row - top) * side + col - left) * categories + kind;
      pick += kind != background ? 1 : 0;
    }
  }
  if (!network.takes_any_size()) *pick++ = side * side * categories + place;
  close(pick);
}

void Bags::add_term(std::span<const Cell> cells) {
  close(std::ranges::copy(cells, open(cells.size())).out);
}

void Bags::add(std::span<const std::uint32_t> picks) {
  close(std::ranges::copy(picks, open(picks.size())).out);
}

}  // namespace crtr
