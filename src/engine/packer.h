#pragma once

#include <functional>
#include <span>

#include "engine/kernels.h"
#include "engine/memory.h"

namespace crtr::engine {

/// Lays weights out for one instruction set's kernels, padded with zeros, and owns the result.
class Packer {
 public:
  using Weight = std::function<float(int input, int col)>;

  explicit Packer(const Kernels& kernels) : panel_cols_(2 * kernels.lanes) {}

  const float* vector(std::span<const float> values);
  /// Plain rows, for `sum_rows`.
  Rows<const float> table(int inputs, int cols, const Weight& weight);
  PackedMatrix matrix(int inputs, int cols, const Weight& weight, std::span<const float> bias = {});
  Int8Matrix int8_matrix(int inputs, int cols, const Weight& weight, std::span<const float> bias);

 private:
  /// Where a weight goes among panels that keep `group` inputs together.
  std::size_t place(int input, int col, int inputs, int cols, int group) const;

  int panel_cols_;
  WeightMemory memory_;
};

}  // namespace crtr::engine
