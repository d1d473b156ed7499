#include "model/bags.h"

#include <algorithm>
#include <array>

#include "model/cell_scan.h"

namespace crtr {

/// Pairs are written in whole blocks, which become vector instructions and spill into the next.
constexpr std::size_t kPairBlock = 8;

void Bags::fill(const Architecture& network, const Observations& inputs, std::size_t first,
                std::size_t count) {
  clear();
  const std::size_t size = inputs.layout.size() * network.planes();
  if (!network.sums_parts()) {
    const std::size_t kinds = network.input.categories;
    const bool pairs = network.encoder == Encoder::pairs;
    run_ = pairs ? kinds * kinds : kinds;
    // Room for all at once, where doubling would copy a large batch several times.
    const std::size_t picks = (count + 1) * (pairs ? size * size / 2 + kPairBlock : size);
    if (picks_.size() < picks) picks_.resize(picks);
  }
  for (std::size_t input = 0; input < count; ++input) {
    const auto cells = std::span(inputs.cells).subspan((first + input) * size, size);
    if (network.encoder == Encoder::terms) {
      for (const std::uint32_t term : inputs.terms[first + input])
        add_term(inputs.terms.cells(term));
    } else if (network.encoder == Encoder::window) {
      find_anchors(cells, network.windows, places_);
      const Layout& board = network.takes_any_size() ? inputs.layout : network.input;
      for (const std::uint32_t place : places_)
        add_part(cells, network, board, static_cast<int>(place));
    } else {
      add_part(cells, network, network.input, 0);
    }
    owners_.resize(starts_.size() - 1, input);
  }
}

void Bags::clear() {
  starts_.assign(1, 0);
  owners_.clear();
  run_ = 0;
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
  const std::size_t count = cells.size();
  const std::uint32_t per_pair = categories * categories;
  places_.resize(count + kPairBlock);
  std::uint32_t* const as_second = places_.data();
  for (std::uint32_t i = 0; i < count; ++i) as_second[i] = i * per_pair + cells[i];
  std::uint32_t* const start = open(count * count / 2 + kPairBlock);
  std::uint32_t* pick = start;
  for (std::size_t first = 0; first + 1 < count; pick += count - ++first) {
    const std::uint32_t with_first =
        (pick - start - first - 1) * per_pair + cells[first] * categories;
    for (std::size_t done = 0; first + 1 + done < count; done += kPairBlock) {
      std::array<std::uint32_t, kPairBlock> block{};
      for (std::size_t i = 0; i < kPairBlock; ++i)
        block[i] = with_first + as_second[first + 1 + done + i];
      std::ranges::copy(block, pick + done);
    }
  }
  close(pick);
}

void Bags::add_part(std::span<const Cell> cells, const Architecture& network, const Layout& board,
                    int place) {
  if (network.encoder == Encoder::window) return add_window(cells, network, board, place);
  if (network.encoder == Encoder::pairs) return add_pairs(cells, network.input.categories);
  add_cells(cells, network.input.categories);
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
    const int col = std::max(left, 0);
    std::uint32_t start = ((row - top) * side + col - left) * categories;
    const auto line = cells.subspan(row * board.cols + col, right - col);
    if (background < 0) {
      for (std::uint32_t i = 0; i < line.size(); ++i) pick[i] = start + i * categories + line[i];
      pick += line.size();
      continue;
    }
    for (const Cell kind : line) {
      *pick = start + kind;
      pick += kind != background ? 1 : 0;
      start += categories;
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
