#include "engine/packer.h"

#include <algorithm>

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

}  // namespace crtr::engine
