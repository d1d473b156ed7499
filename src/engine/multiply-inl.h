// Matrix products. Highway includes this file once per instruction set.
#if defined(CRTR_MULTIPLY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_MULTIPLY_INL_H
#undef CRTR_MULTIPLY_INL_H
#else
#define CRTR_MULTIPLY_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kPadding>;
using Floats = hn::Vec<FloatTag>;
constexpr FloatTag kFloats;
constexpr int kLanes = hn::MaxLanes(kFloats);

constexpr hn::Repartition<std::int32_t, FloatTag> kInts;
constexpr hn::Repartition<std::int16_t, FloatTag> kShorts;
constexpr hn::Repartition<std::int8_t, FloatTag> kSignedBytes;
constexpr hn::Repartition<std::uint8_t, FloatTag> kBytes;
using Ints = hn::Vec<decltype(kInts)>;
using Shorts = hn::Vec<decltype(kShorts)>;

constexpr bool kArmDotProduct = HWY_TARGET == HWY_NEON_BF16;
constexpr bool kDotProduct = kArmDotProduct || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL);

/// Small batches are bound by memory, so each pass over a panel loads its share of the next one.
struct Lookahead {
  const char* next;
  std::size_t step;

  void advance() {
    hwy::Prefetch(next);
    next += step;
  }
};

struct FloatProduct {
  static constexpr int kMostRows = 6;
  Rows<const float> in;
  PackedMatrix matrix;
  Rows<float> out;

  int steps() const { return matrix.inputs; }

  template <int kRows, int kVectors>
  HWY_NOINLINE void tile(int row, int col, Lookahead ahead) const {
    std::array<Floats, kRows * kVectors> sums;
    HWY_UNROLL(12)
    for (int i = 0; i < kRows * kVectors; ++i) {
      sums[i] = matrix.bias == nullptr
                    ? hn::Zero(kFloats)
                    : hn::Load(kFloats, matrix.bias + col + i % kVectors * kLanes);
    }
    const Rows<const float> left = in.from(row);
    const float* panel = matrix.panels + static_cast<std::size_t>(col) * matrix.inputs;
    const std::size_t inputs = matrix.inputs;
    HWY_UNROLL(2)
    for (std::size_t k = 0; k < inputs; ++k, panel += kVectors * kLanes) {
      ahead.advance();
      const std::array weights{hn::Load(kFloats, panel),
                               hn::Load(kFloats, panel + (kVectors - 1) * kLanes)};
      HWY_UNROLL(12)
      for (int i = 0; i < kRows * kVectors; ++i) {
        sums[i] =
            hn::MulAdd(hn::Set(kFloats, left[i / kVectors][k]), weights[i % kVectors], sums[i]);
      }
    }
    const Rows<float> result{out[row] + col, out.stride};
    HWY_UNROLL(12)
    for (int i = 0; i < kRows * kVectors; ++i) {
      hn::StoreU(sums[i], kFloats, result[i / kVectors] + i % kVectors * kLanes);
    }
  }
};

struct Int8Product {
  static constexpr int kMostRows = kDotProduct ? 6 : 4;
  Rows<const std::uint8_t> in;
  const Quantization* quantization;
  Int8Matrix matrix;
  Rows<float> out;

  int steps() const { return matrix.inputs / 4; }

  static HWY_INLINE auto four_inputs(const std::uint8_t* from) {
    std::int32_t word = 0;
    std::memcpy(&word, from, sizeof word);
    return hn::BitCast(kBytes, hn::Set(kInts, word));
  }

  /// Adds kInt8Run inputs' products to `sums`. Without a dot-product instruction they are gathered
  /// in 16 bits first, which the weights' scales keep from overflowing.
  template <int kRows, int kVectors>
  static HWY_INLINE void run(Rows<const std::uint8_t> left, const std::int8_t* panel,
                             Lookahead& ahead, std::array<Ints, kRows * kVectors>& sums) {
    std::array<Shorts, kRows * kVectors> partial;
    partial.fill(hn::Zero(kShorts));
    HWY_UNROLL(1)
    for (std::size_t k = 0; k < kInt8Run; k += 4, panel += 4 * kVectors * kLanes) {
      ahead.advance();
      const std::array weights{hn::Load(kSignedBytes, panel),
                               hn::Load(kSignedBytes, panel + 4 * (kVectors - 1) * kLanes)};
      HWY_UNROLL(12)
      for (int i = 0; i < kRows * kVectors; ++i) {
        const auto inputs = four_inputs(left[i / kVectors] + k);
        const auto weight = weights[i % kVectors];
        if constexpr (kArmDotProduct) {
          sums[i] =
              hn::SumOfMulQuadAccumulate(kInts, hn::BitCast(kSignedBytes, inputs), weight, sums[i]);
        } else if constexpr (kDotProduct) {
          sums[i] = hn::SumOfMulQuadAccumulate(kInts, inputs, weight, sums[i]);
        } else {
          partial[i] = hn::Add(partial[i], hn::SatWidenMulPairwiseAdd(kShorts, inputs, weight));
        }
      }
    }
    if constexpr (!kDotProduct) {
      HWY_UNROLL(12)
      for (int i = 0; i < kRows * kVectors; ++i) {
        sums[i] = hn::Add(sums[i], hn::WidenMulPairwiseAdd(kInts, partial[i], hn::Set(kShorts, 1)));
      }
    }
  }

  template <int kRows, int kVectors>
  HWY_NOINLINE void tile(int row, int col, Lookahead ahead) const {
    std::array<Ints, kRows * kVectors> sums;
    sums.fill(hn::Zero(kInts));
    const std::int8_t* panel = matrix.panels + static_cast<std::size_t>(col) * matrix.inputs;
    for (int k = 0; k < matrix.inputs; k += kInt8Run) {
      run<kRows, kVectors>({in[row] + k, in.stride}, panel + k * kVectors * kLanes, ahead, sums);
    }
    HWY_UNROLL(12)
    for (int i = 0; i < kRows * kVectors; ++i) {
      const int at = col + i % kVectors * kLanes;
      const auto [scale, offset] = quantization[row + i / kVectors];
      const Floats base = hn::MulAdd(hn::Set(kFloats, offset), hn::Load(kFloats, matrix.sums + at),
                                     hn::Load(kFloats, matrix.bias + at));
      const Floats step = hn::Mul(hn::Set(kFloats, scale), hn::Load(kFloats, matrix.scales + at));
      hn::StoreU(hn::MulAdd(hn::ConvertTo(kFloats, sums[i]), step, base), kFloats,
                 out[row + i / kVectors] + at);
    }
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

inline void multiply(Rows<const float> in, int rows, const PackedMatrix& matrix, Rows<float> out) {
  for_each_tile(FloatProduct{in, matrix, out}, rows);
}

inline void multiply_int8(Rows<const std::uint8_t> in, const Quantization* quantization, int rows,
                          const Int8Matrix& matrix, Rows<float> out) {
  for_each_tile(Int8Product{in, quantization, matrix, out}, rows);
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
