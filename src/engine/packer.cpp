#include "engine/packer.h"

#include <algorithm>
#include <array>
#include <cmath>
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
    std::array<float, 4> sums{};
    for (int i = 0; i < kInt8Run; ++i) {
      const float weight = column[first + i];
      sums[(i & 2) + (weight < 0 ? 1 : 0)] += std::abs(weight);
      scale = std::max(scale, std::abs(weight) / std::numeric_limits<std::int8_t>::max());
    }
    scale = std::max(scale, std::ranges::max(sums) / kLargestSum);
  }
  return scale;
}

}  // namespace

const float* Packer::vector(std::span<const float> values) {
  auto* copy = memory_.take<float>(round_up(static_cast<int>(values.size()), kPadding));
  std::ranges::copy(values, copy);
  return copy;
}

Rows<const float> Packer::table(int inputs, int cols, const Weight& weight) {
  const std::size_t stride = round_up(cols, kPadding);
  const Rows<float> rows{memory_.take<float>(inputs * stride), stride};
  for (int input = 0; input < inputs; ++input) {
    for (int col = 0; col < cols; ++col) rows[input][col] = weight(input, col);
  }
  return rows;
}

std::size_t Packer::place(int input, int col, int inputs, int cols, int group) const {
  const std::size_t first_col = col - col % panel_cols_;
  const std::size_t panel_width = std::min<std::size_t>(panel_cols_, cols - first_col);
  return first_col * inputs + (input / group * panel_width + col - first_col) * group +
         input % group;
}

PackedMatrix Packer::matrix(int inputs, int cols, const Weight& weight,
                            std::span<const float> bias) {
  const int padded = round_up(cols, kPadding);
  auto* panels = memory_.take<float>(static_cast<std::size_t>(inputs) * padded);
  for (int input = 0; input < inputs; ++input) {
    for (int col = 0; col < cols; ++col)
      panels[place(input, col, inputs, padded, 1)] = weight(input, col);
  }
  return {inputs, padded, panels, bias.empty() ? nullptr : vector(bias)};
}

Int8Matrix Packer::int8_matrix(int inputs, int cols, const Weight& weight,
                               std::span<const float> bias) {
  const int depth = round_up(inputs, kInt8Run);
  const int padded = round_up(cols, kPadding);
  auto* panels = memory_.take<std::int8_t>(static_cast<std::size_t>(depth) * padded);
  auto* scales = memory_.take<float>(padded);
  auto* sums = memory_.take<float>(padded);
  std::vector<float> column(depth);
  for (int col = 0; col < cols; ++col) {
    for (int input = 0; input < inputs; ++input) column[input] = weight(input, col);
    scales[col] = int8_scale(column);
    for (int input = 0; input < inputs; ++input) {
      const float level = std::round(column[input] / scales[col]);
      panels[place(input, col, depth, padded, 4)] = static_cast<std::int8_t>(level);
      sums[col] += level * scales[col];
    }
  }
  return {depth, padded, panels, scales, sums, vector(bias)};
}

}  // namespace crtr::engine
