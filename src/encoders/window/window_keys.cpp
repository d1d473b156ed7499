#include "encoders/window/window_keys.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace crtr {
namespace {

using Word = std::uint64_t;
constexpr int kKinds = 256;

static_assert(std::endian::native == std::endian::little);

Word key_of(const std::uint8_t* corner, int side, int stride) {
  const Word mask = (Word{1} << 8 * side) - 1;
  Word key = 0;
  for (int row = 0; row < side; ++row) {
    Word cells = 0;
    std::memcpy(&cells, corner + static_cast<std::ptrdiff_t>(row) * stride, sizeof cells);
    const __uint128_t product =
        __uint128_t{key ^ (cells & mask) ^ 0xa0761d6478bd642f} * 0xe7037ed1a0b428db;
    key = static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
  }
  return std::max<Word>(key, 1);
}

}  // namespace

bool WindowKeys::suit(const Architecture& network) {
  return network.windows.background >= 0 && network.windows.side() < int{sizeof(Word)} &&
         network.input.categories <= kKinds;
}

void WindowKeys::prepare(const Windows& windows, const Layout& board) {
  board_ = board;
  is_anchor_.assign(kKinds, 0);
  for (const Cell kind : windows.anchors) is_anchor_[kind] = kind != windows.background ? 1 : 0;
  const std::size_t frame = windows.side() - 1;
  framed_.assign((board.rows + frame) * (board.cols + frame) + sizeof(Word), windows.background);
  found_.resize(board.size() + 1);
}

std::span<const WindowKeys::Window> WindowKeys::of(std::span<const Cell> cells,
                                                   const Architecture& network,
                                                   const Layout& board) {
  if (board != board_ || found_.empty()) prepare(network.windows, board);
  const int radius = network.windows.radius;
  const int cols = board.cols;
  const int stride = cols + 2 * radius;
  for (int row = 0; row < board.rows; ++row)
    std::copy_n(&cells[row * cols], cols, &framed_[(row + radius) * stride + radius]);
  Window* end = found_.data();
  const std::uint8_t* const is_anchor = is_anchor_.data();
  for (int place = 0; place < std::ssize(cells); ++place) {
    end->place = place;
    end += is_anchor[cells[place]];
  }
  const std::span<Window> windows(found_.data(), end);
  for (Window& window : windows) {
    const int corner = window.place + window.place / cols * 2 * radius;
    window.key = key_of(&framed_[corner], network.windows.side(), stride);
  }
  return windows;
}

}  // namespace crtr
