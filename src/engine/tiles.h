#pragma once

#include <algorithm>

#include "engine/kernels.h"

// Matrix products on AMX's tiles: eight registers of 16 rows of 64 bytes. `Tiles` gives the
// instructions, so that the tests can put an emulation in their place.
namespace crtr::engine {

constexpr int kTileRows = 16;
constexpr int kTileBytes = 64;
constexpr int kTileCols = kTileBytes / sizeof(float);

/// Tiles 0 to 3 hold the sums, 4 and 5 the inputs, and 6 and 7 the weights.
template <class Tiles, bool kInt8, bool kTwoHigh, bool kTwoWide>
void multiply_block(const NarrowRows& in, int row, const NarrowMatrix& matrix, int col,
                    Rows<float> out) {
  const auto for_each_sum = [](const auto& visit) {
    visit.template operator()<0>();
    if constexpr (kTwoWide) visit.template operator()<1>();
    if constexpr (kTwoHigh) visit.template operator()<2>();
    if constexpr (kTwoHigh && kTwoWide) visit.template operator()<3>();
  };
  for_each_sum([&]<int kSum>() {
    if constexpr (kInt8)
      Tiles::template zero<kSum>();
    else
      Tiles::template load<kSum>(matrix.bias + col + kSum % 2 * kTileCols, 0);
  });
  constexpr std::size_t kPanelStride = kTwoWide ? 2 * kTileBytes : kTileBytes;
  const std::uint8_t* panel = matrix.panels + col * matrix.depth();
  const std::size_t stride = in.bytes.stride;
  for (int piece = 0; piece < matrix.pieces; ++piece) {
    const std::uint8_t* left = in.bytes[row] + piece * in.piece_stride;
    for (int k = 0; k < matrix.piece_bytes; k += kTileBytes, panel += kTileRows * kPanelStride) {
      // Each load comes just before its first use, and so overlaps the product before.
      for_each_sum([&]<int kSum>() {
        constexpr int kLeft = 4 + kSum / 2;
        constexpr int kRight = 6 + kSum % 2;
        if constexpr (kSum % 2 == 0)
          Tiles::template load<kLeft>(left + k + kSum / 2 * kTileRows * stride, stride);
        if constexpr (kSum < 2)
          Tiles::template load<kRight>(panel + kSum * kTileBytes, kPanelStride);
        if constexpr (kInt8)
          Tiles::template dot_int8<kSum, kLeft, kRight>();
        else
          Tiles::template dot_bf16<kSum, kLeft, kRight>();
      });
    }
  }
  for_each_sum([&]<int kSum>() {
    Tiles::template store<kSum>(out[row + kSum / 2 * kTileRows] + col + kSum % 2 * kTileCols,
                                out.stride * sizeof(float));
  });
}

template <class Tiles, bool kInt8, bool kTwoWide>
void multiply_panel(const NarrowRows& in, int rows, const NarrowMatrix& matrix, int col,
                    Rows<float> out) {
  int row = 0;
  for (; row + kTileRows < rows; row += 2 * kTileRows)
    multiply_block<Tiles, kInt8, true, kTwoWide>(in, row, matrix, col, out);
  if (row < rows) multiply_block<Tiles, kInt8, false, kTwoWide>(in, row, matrix, col, out);
}

template <class Tiles, bool kInt8>
void multiply_on_tiles(const NarrowRows& in, int rows, const NarrowMatrix& matrix,
                       Rows<float> out) {
  Tiles::configure();
  int col = 0;
  for (; col + kTileCols < matrix.cols; col += 2 * kTileCols)
    multiply_panel<Tiles, kInt8, true>(in, rows, matrix, col, out);
  if (col < matrix.cols) multiply_panel<Tiles, kInt8, false>(in, rows, matrix, col, out);
  Tiles::release();
  if constexpr (kInt8) best_kernels().dequantize(out, rows, in.quantization, matrix);
}

template <class Tiles>
constexpr NarrowProducts kProductsOn{.panel_cols = 2 * kTileCols,
                                     .piece_unit = kTileBytes,
                                     .chunk_rows = 4 * kTileRows,
                                     .int8 = multiply_on_tiles<Tiles, true>,
                                     .bf16 = multiply_on_tiles<Tiles, false>};

/// Whether `products` give what the vector kernels do, on a matrix with every kind of block.
bool agree_with_vectors(const NarrowProducts& products);

/// AMX's products if the machine allows them and they agree with the vectors', or else those.
const NarrowProducts& best_narrow_products();

}  // namespace crtr::engine
