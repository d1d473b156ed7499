#include "engine/narrow_layer.h"

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace crtr::engine {
namespace {

/// The finest scale at which the weights fit in 8 bits and no 16-bit partial sum can overflow.
/// Within a run, inputs 0 and 1 of every four share one partial sum, and 2 and 3 another.
float int8_scale(std::span<const float> column) {
  constexpr int kProducts = kInt8Run / 2;
  constexpr int kRoundingSlack = kProducts / 2;
  constexpr int kLargestSum =
      std::numeric_limits<std::int16_t>::max() / kActivationLevels - kRoundingSlack;
  float scale = std::numeric_limits<float>::min();
  for (std::size_t first = 0; first < column.size(); first += kInt8Run) {
    std::array<float, 4> above{};
    std::array<float, 4> below{};
    std::array<float, 4> largest{};
    for (int group = 0; group < kInt8Run; group += 4) {
      for (int i = 0; i < 4; ++i) {
        const float weight = column[first + group + i];
        const float size = std::abs(weight);
        above[i] += 0.5F * size + 0.5F * weight;
        below[i] += 0.5F * size - 0.5F * weight;
        largest[i] = std::max(largest[i], size);
      }
    }
    const float sum = std::max(
        {above[0] + above[1], above[2] + above[3], below[0] + below[1], below[2] + below[3]});
    scale = std::max({scale, sum / kLargestSum,
                      std::ranges::max(largest) / std::numeric_limits<std::int8_t>::max()});
  }
  return scale;
}

}  // namespace

NarrowLayer::NarrowLayer(Packer& packer, const NarrowProducts& products, Precision precision,
                         Shape shape, Rows<const float> weights, std::span<const float> bias)
    : item_bytes_(precision == Precision::int8 ? 1 : 2),
      padded_inputs_(round_up(shape.inputs, kPadding)),
      multiply_(precision == Precision::int8 ? products.int8 : products.bf16),
      matrix_{.pieces = shape.pieces,
              .piece_bytes = round_up(padded_inputs_ * item_bytes_, products.piece_unit),
              .cols = round_up(shape.cols, kPadding)} {
  auto* panels = packer.take<std::uint8_t>(matrix_.depth() * matrix_.cols);
  auto* scales = packer.take<float>(matrix_.cols);
  auto* sums = packer.take<float>(matrix_.cols);
  const int per_piece = matrix_.piece_bytes / item_bytes_;
  const std::size_t items = matrix_.depth() / item_bytes_;
  // A cache line's worth of columns at a time.
  std::vector<float> block(kPadding * (items + kPadding));
  const Rows<float> columns{block.data(), items + kPadding};
  std::vector<std::uint8_t> bytes(matrix_.depth());
  for (int col = 0; col < shape.cols; ++col) {
    for (int input = 0; col % kPadding == 0 && input < shape.pieces * shape.inputs; ++input) {
      const int place = input / shape.inputs * per_piece + input % shape.inputs;
      for (int next = 0; next < std::min(kPadding, shape.cols - col); ++next)
        columns[next][place] = weights[input][col + next];
    }
    const std::span<const float> column(columns[col % kPadding], items);
    if (precision == Precision::int8) {
      const float scale = scales[col] = int8_scale(column);
      int total = 0;
      std::ranges::transform(column, bytes.data(), [&total, scale](float weight) {
        const int level = nearest(weight / scale);
        total += level;
        return static_cast<std::uint8_t>(level);
      });
      sums[col] = static_cast<float>(total) * scale;
    } else {
      for (std::size_t i = 0; i < column.size(); ++i) {
        const hwy::bfloat16_t half = hwy::BF16FromF32(column[i]);
        std::memcpy(&bytes[2 * i], &half, sizeof half);
      }
    }
    const auto [start, step] =
        place_column(col, bytes.size() / 4, matrix_.cols, products.panel_cols);
    for (std::size_t word = 0; word < bytes.size() / 4; ++word)
      std::memcpy(panels + 4 * (start + word * step), &bytes[4 * word], 4);
  }
  matrix_.panels = panels;
  matrix_.bias = packer.vector(bias);
  matrix_.scales = scales;
  matrix_.sums = sums;
}

void NarrowLayer::round(Rows<const float> in, int rows, int width, Rows<std::uint8_t> out,
                        Quantization* quantization) const {
  if (item_bytes_ == 1) return kernels_->quantize(in, rows, width, out, quantization);
  kernels_->to_bfloat16(in, rows, width, out);
}

NarrowRows NarrowLayer::narrow(Rows<const float> in, int rows, NarrowScratch& scratch) const {
  // An odd number of cache lines, so that rows do not compete for the same cache sets.
  const std::size_t stride = round_up(matrix_.piece_bytes, 64) | 64;
  const Rows<std::uint8_t> bytes{
      scratch.bytes.at_least((rows + NarrowProducts::kRowSlack) * stride), stride};
  Quantization* quantization = scratch.quantization.at_least(rows);
  round(in, rows, padded_inputs_, bytes, quantization);
  return {bytes, 0, quantization};
}

NarrowRows NarrowLayer::narrow_image(const Tile& image, int pixels, NarrowScratch& scratch) const {
  const std::size_t stride = static_cast<std::size_t>(image.channels) * item_bytes_;
  const std::size_t slack = NarrowProducts::kRowSlack * stride + matrix_.piece_bytes;
  const Rows<std::uint8_t> bytes{scratch.bytes.at_least(pixels * stride + slack), stride};
  // What lies past the last line meets weights of zero, but may be another board's infinity.
  std::fill_n(bytes[pixels], slack, 0);
  Quantization* quantization = scratch.quantization.at_least(pixels);
  round({image.pixels, 0}, 1, pixels * image.channels, bytes, quantization);
  std::fill_n(quantization + 1, pixels - 1, quantization[0]);
  return {bytes, image.row_stride * item_bytes_, quantization};
}

}  // namespace crtr::engine
