#include "engine/packer.h"

#include <algorithm>
#include <limits>

namespace crtr::engine {

std::pair<std::size_t, std::size_t> place_column(int col, std::size_t words, int cols,
                                                 int panel_cols) {
  const int first_col = col - col % panel_cols;
  return {first_col * words + col - first_col, std::min(panel_cols, cols - first_col)};
}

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

PackedMatrix Packer::matrix(int inputs, int cols, const Weight& weight,
                            std::span<const float> bias) {
  const int padded = round_up(cols, kPadding);
  auto* panels = memory_.take<float>(static_cast<std::size_t>(inputs) * padded);
  for (int col = 0; col < cols; ++col) {
    const auto [start, step] = place_column(col, inputs, padded, panel_cols_);
    for (int input = 0; input < inputs; ++input) panels[start + input * step] = weight(input, col);
  }
  return {inputs, padded, panels, bias.empty() ? nullptr : vector(bias)};
}

ShortMatrix Packer::short_matrix(int inputs, int cols, Rows<const float> weights) {
  const int depth = round_up(inputs, 2);
  const int padded = round_up(cols, kPadding);
  auto* panels = memory_.take<std::int16_t>(static_cast<std::size_t>(depth) * padded);
  auto* scales = memory_.take<float>(padded);
  // Each weight must fit in 15 bits and their sizes' sum in 16, with room for rounding.
  const float share = 1 / static_cast<float>(65535 - inputs);
  std::vector<float> totals(cols, std::numeric_limits<float>::min());
  for (int input = 0; input < inputs; ++input) {
    for (int col = 0; col < cols; ++col) {
      const float size = std::abs(weights[input][col]);
      totals[col] += share * size;
      scales[col] = std::max({scales[col], totals[col], size / 32000});
    }
  }
  for (int first = 0; first < cols; first += panel_cols_) {
    const auto [start, step] = place_column(first, depth / 2, padded, panel_cols_);
    const std::size_t count = std::min(panel_cols_, cols - first);
    for (int input = 0; input < inputs; ++input) {
      std::int16_t* line = panels + 2 * (start + input / 2 * step) + input % 2;
      const float* row = weights[input] + first;
      for (std::size_t col = 0; col < count; ++col)
        line[2 * col] = static_cast<std::int16_t>(nearest(row[col] / scales[first + col]));
    }
  }
  return {depth, padded, panels, scales};
}

}  // namespace crtr::engine
