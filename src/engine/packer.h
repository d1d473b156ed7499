#pragma once

#include <cmath>
#include <functional>
#include <span>

#include "engine/kernels.h"
#include "engine/memory.h"

namespace crtr::engine {

/// Unlike `lround`, this is no call, and a loop of it becomes vector instructions.
template <class Real>
int nearest(Real value) {
  return static_cast<int>(value + std::copysign(Real{0.5}, value));
}

/// Where a column's words go among panels: the first, and the step to each next.
std::pair<std::size_t, std::size_t> place_column(int col, std::size_t words, int cols,
                                                 int panel_cols);

/// Lays weights out for one instruction set's kernels, padded with zeros, and owns the result.
class Packer {
 public:
  using Weight = std::function<float(int input, int col)>;

  explicit Packer(const Kernels& kernels) : panel_cols_(2 * kernels.lanes) {}

  template <class Item>
  Item* take(std::size_t count) {
    return memory_.take<Item>(count);
  }

  const float* vector(std::span<const float> values);
  /// Plain rows, for `sum_rows`.
  Rows<const float> table(int inputs, int cols, const Weight& weight);
  PackedMatrix matrix(int inputs, int cols, const Weight& weight, std::span<const float> bias = {});
  /// Scales each column so that its product with any 16-bit inputs fits in 32 bits.
  ShortMatrix short_matrix(int inputs, int cols, Rows<const float> weights);

 private:
  int panel_cols_;
  WeightMemory memory_;
};

}  // namespace crtr::engine
