#include "engine/narrow_layer.h"

#include <hwy/base.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace crtr::engine {
namespace {

/// A layer with more inputs may be multiplied in pairs. It gives up a bit of its largest weights
/// for that on every machine, so that all round alike.
constexpr int kMostUnpairedInputs = 256;

/// For each column, the finest scale at which its weights fit in their bits and no 16-bit partial
/// sum can overflow. Within a run, inputs 0 and 1 of every four share one partial sum, and 2 and 3
/// another.
void find_int8_scales(Rows<const float> weights, int inputs, std::span<float> scales) {
  constexpr int kProducts = kInt8Run / 2;
  constexpr int kRoundingSlack = kProducts / 2;
  constexpr int kLargestSum =
      std::numeric_limits<std::int16_t>::max() / kActivationLevels - kRoundingSlack;
  const float level =
      1.F / (inputs > kMostUnpairedInputs ? kLargestPairedWeight
                                          : std::numeric_limits<std::int8_t>::max());
  std::ranges::fill(scales, std::numeric_limits<float>::min());
  std::vector<float> above(2 * scales.size());
  std::vector<float> below(above.size());
  for (int input = 0; input < inputs; ++input) {
    if (input % kInt8Run == 0) {
      std::ranges::fill(above, 0.F);
      std::ranges::fill(below, 0.F);
    }
    const float* row = weights[input];
    for (std::size_t col = 0, sum = input % 4 / 2 * scales.size(); col < scales.size();
         ++col, ++sum) {
      const float size = std::abs(row[col]);
      above[sum] += 0.5F * size + 0.5F * row[col];
      below[sum] += 0.5F * size - 0.5F * row[col];
      scales[col] = std::max(std::max(scales[col], size * level),
                             std::max(above[sum], below[sum]) / kLargestSum);
    }
  }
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
  if (precision == Precision::int8)
    find_int8_scales(weights, shape.inputs, std::span(scales, shape.cols));
  const int per_piece = matrix_.piece_bytes / item_bytes_;
  const int per_word = 4 / item_bytes_;
  const std::size_t words = matrix_.depth() / 4;
  const std::size_t cols = shape.cols;
  std::vector<std::uint32_t> line(matrix_.cols);
  for (std::size_t word = 0; word < words; ++word) {
    std::ranges::fill(line, 0);
    for (int part = 0; part < per_word; ++part) {
      const int item = static_cast<int>(word) * per_word + part;
      if (item % per_piece >= shape.inputs) break;
      const float* row = weights[item / per_piece * shape.inputs + item % per_piece];
      if (precision == Precision::int8) {
        for (std::size_t col = 0; col < cols; ++col) {
          const int level = nearest(row[col] / scales[col]);
          sums[col] += static_cast<float>(level);
          line[col] |= (static_cast<std::uint32_t>(level) & 0xff) << 8 * part;
        }
      } else {
        for (std::size_t col = 0; col < cols; ++col)
          line[col] |= std::uint32_t{std::bit_cast<std::uint16_t>(hwy::BF16FromF32(row[col]))}
                       << 16 * part;
      }
    }
    for (int col = 0; col < matrix_.cols; col += products.panel_cols) {
      const auto [start, step] = place_column(col, words, matrix_.cols, products.panel_cols);
      std::memcpy(panels + 4 * (start + word * step), &line[col], 4 * step);
    }
  }
  for (std::size_t col = 0; col < cols; ++col) sums[col] *= scales[col];
  matrix_.panels = panels;
  matrix_.bias = packer.vector(bias);
  matrix_.scales = scales;
  matrix_.sums = sums;
  const NarrowProducts::Pairing& pairing = products.pairing;
  if (precision == Precision::int8 && shape.inputs > kMostUnpairedInputs &&
      pairing.pair_up != nullptr) {
    auto* terms = packer.take<std::int32_t>(matrix_.cols);
    pairing.pair_up(panels, static_cast<int>(words), matrix_.cols, terms);
    matrix_.pair_terms = terms;
    multiply_ = pairing.multiply;
  }
}

NarrowRows NarrowLayer::narrow(Rows<const float> in, int rows, NarrowScratch& scratch) const {
  // An odd number of cache lines, so that rows do not compete for the same cache sets.
  const std::size_t stride = round_up(matrix_.piece_bytes, 64) | 64;
  const Rows<std::uint8_t> bytes{
      scratch.bytes.at_least((rows + NarrowProducts::kRowSlack) * stride), stride};
  Quantization* quantization = scratch.quantization.at_least(rows);
  if (item_bytes_ == 1)
    kernels_->quantize(in, rows, padded_inputs_, bytes, quantization);
  else
    kernels_->to_bfloat16(in, rows, padded_inputs_, bytes);
  return {bytes, 0, quantization};
}

NarrowRows NarrowLayer::narrow_image(const Tile& image, int pixels, NarrowScratch& scratch) const {
  const std::size_t stride = static_cast<std::size_t>(image.channels) * item_bytes_;
  const std::size_t slack = NarrowProducts::kRowSlack * stride + matrix_.piece_bytes;
  const Rows<std::uint8_t> bytes{scratch.bytes.at_least(pixels * stride + slack), stride};
  // What lies past the last line meets weights of zero, but may be another board's infinity.
  std::fill_n(bytes[pixels], slack, 0);
  kernels_->to_bfloat16({image.pixels, 0}, 1, pixels * image.channels, bytes);
  return {bytes, image.row_stride * item_bytes_};
}

}  // namespace crtr::engine
