// Matrix products in fp32, and the order of any product's tiles. Highway includes this file once
// per instruction set.
#if defined(CRTR_MULTIPLY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_MULTIPLY_INL_H
#undef CRTR_MULTIPLY_INL_H
#else
#define CRTR_MULTIPLY_INL_H
#endif

#include <hwy/cache_control.h>

#include <array>

#include "engine/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {

/// Small batches are bound by memory, so each pass over a panel loads its share of the next one.
struct Lookahead {
  const char* next;
  std::size_t step;

  void advance(std::size_t steps = 1) {
    hwy::Prefetch(next);
    next += steps * step;
  }
};

/// With `kTransposed`, a row of `in` holds one input of every row of the product. `kSmall` is for
/// a layer whose weights stay in cache, and which ends in a ReLU.
template <bool kAdds = false, bool kTransposed = false, bool kSmall = false>
struct FloatProduct {
  static constexpr int kMostRows = 6;
  Rows<const float> in;
  PackedMatrix matrix;
  Rows<float> out;

  int steps() const { return matrix.inputs; }

  template <int kRows, int kVectors>
  HWY_NOINLINE void tile(int row, int col, Lookahead ahead) const {
    const Rows<float> result{out[row] + col, out.stride};
    std::array<Floats, kRows * kVectors> sums{};
    HWY_UNROLL(12)
    for (int i = 0; i < kRows * kVectors; ++i) {
      const int at = i % kVectors * kLanes;
      if constexpr (kAdds)
        sums[i] = load(result[i / kVectors] + at);
      else
        sums[i] = matrix.bias == nullptr ? hn::Zero(kFloats) : load(matrix.bias + col + at);
    }
    const Rows<const float> left{kTransposed ? in.data + row : in[row], in.stride};
    const float* panel = matrix.panels + static_cast<std::size_t>(col) * matrix.inputs;
    const std::size_t inputs = matrix.inputs;
    HWY_UNROLL(2)
    for (std::size_t k = 0; k < inputs; ++k, panel += kVectors * kLanes) {
      if constexpr (!kSmall) ahead.advance();
      const std::array weights{load(panel), load(panel + (kVectors - 1) * kLanes)};
      HWY_UNROLL(12)
      for (int i = 0; i < kRows * kVectors; ++i) {
        const float input = kTransposed ? left[k][i / kVectors] : left[i / kVectors][k];
        sums[i] = hn::MulAdd(all(input), weights[i % kVectors], sums[i]);
      }
    }
    HWY_UNROLL(12)
    for (int i = 0; i < kRows * kVectors; ++i)
      store(kSmall ? hn::ZeroIfNegative(sums[i]) : sums[i],
            result[i / kVectors] + i % kVectors * kLanes);
  }
};

template <int kVectors, class Product, int kRows = Product::kMostRows>
HWY_INLINE void tile_of(const Product& product, int rows, int row, int col, Lookahead ahead) {
  if constexpr (kRows > 1) {
    if (rows < kRows) return tile_of<kVectors, Product, kRows - 1>(product, rows, row, col, ahead);
  }
  product.template tile<kRows, kVectors>(row, col, ahead);
}

/// Panel by panel, so that each weight comes from memory once. Rows are shared evenly among the
/// passes, because a tile of one or two rows waits on its own sums.
template <class Product>
HWY_INLINE void for_each_tile(const Product& product, int rows) {
  constexpr std::size_t kStepBytes = 2 * kLanes * sizeof(float);
  const int passes = (rows + Product::kMostRows - 1) / Product::kMostRows;
  if (passes == 0) return;
  const int fewest = rows / passes;
  const int longer_passes = rows % passes;
  const std::size_t panel_bytes = kStepBytes * product.steps();
  const std::size_t step = (kStepBytes + passes - 1) / passes;
  const char* next_panel = reinterpret_cast<const char*>(product.matrix.panels);
  for (int col = 0; col < product.matrix.cols; col += 2 * kLanes) {
    next_panel += panel_bytes;
    for (int pass = 0, row = 0; pass < passes; ++pass) {
      const int count = fewest + (pass < longer_passes ? 1 : 0);
      const Lookahead ahead{next_panel + pass * step * product.steps(), step};
      if (2 * kLanes <= kPadding || col + kLanes < product.matrix.cols) {
        tile_of<2>(product, count, row, col, ahead);
      } else {
        tile_of<1>(product, count, row, col, ahead);
      }
      row += count;
    }
  }
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
