#pragma once

#include "crtr/model.h"
#include "engine/kernels.h"

namespace crtr::engine {

/// The side of what Winograd's algorithm gives at once.
constexpr int kTile = 4;

/// Where pixels lie in a batch of channels-last images, each surrounded by zeros. Winograd's
/// algorithm needs whole tiles, and otherwise one column of zeros serves the lines on both sides.
struct Canvas {
  Canvas(const Layout& board, int padded_width, bool tiled)
      : rows(board.rows),
        cols(board.cols),
        channels(padded_width),
        tiles(round_up(rows, kTile) * round_up(cols, kTile) / (kTile * kTile)),
        row_stride(static_cast<std::size_t>(tiled ? round_up(cols, kTile) + 2 : cols + 1) *
                   channels),
        image_stride(((tiled ? round_up(rows, kTile) : rows) + 2) * row_stride + channels) {}

  /// Row and column -1 are the border.
  std::size_t at(int image, int row, int col) const {
    return image * image_stride + (row + 1) * row_stride +
           static_cast<std::size_t>(col + 1) * channels;
  }

  /// Calls `visit(image, row, col, index)` for every `step`th pixel of every `step`th row.
  template <class Visit>
  void for_each(int images, int step, const Visit& visit) const {
    std::size_t index = 0;
    for (int image = 0; image < images; ++image) {
      for (int row = 0; row < rows; row += step) {
        for (int col = 0; col < cols; col += step) visit(image, row, col, index++);
      }
    }
  }

  int rows, cols, channels, tiles;
  std::size_t row_stride, image_stride;
};

}  // namespace crtr::engine
