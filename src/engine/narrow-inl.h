// Matrix products in int8 and bf16, and the way there from fp32. Highway includes this file once
// per instruction set.
#if defined(CRTR_NARROW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_NARROW_INL_H
#undef CRTR_NARROW_INL_H
#else
#define CRTR_NARROW_INL_H
#endif

#include <algorithm>

#include "engine/multiply-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {

constexpr bool kArmDotProduct = HWY_TARGET == HWY_NEON_BF16;
constexpr bool kDotProduct = kArmDotProduct || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL);
constexpr hn::Repartition<hwy::bfloat16_t, FloatTag> kHalves;

HWY_INLINE Floats dequantized(Ints sums, Quantization row, const NarrowMatrix& matrix, int col) {
  const Floats base = hn::MulAdd(all(row.offset), load(matrix.sums + col), load(matrix.bias + col));
  const Floats step = hn::Mul(all(row.scale), load(matrix.scales + col));
  return hn::MulAdd(hn::ConvertTo(kFloats, sums), step, base);
}

/// Four products to a lane. Only the weights are signed.
HWY_INLINE Ints add_byte_products(Ints inputs, Ints weights, Ints sums) {
  constexpr hn::Repartition<std::conditional_t<kArmDotProduct, std::int8_t, std::uint8_t>, FloatTag>
      kInputs;
  return hn::SumOfMulQuadAccumulate(kInts, hn::BitCast(kInputs, inputs),
                                    hn::BitCast(kSignedBytes, weights), sums);
}

/// Its rows are in one piece.
struct Int8Product {
  static constexpr int kMostRows = kDotProduct && kLanes == 16 ? 8 : 6;
  NarrowRows in;
  NarrowMatrix matrix;
  Rows<float> out;

  int steps() const { return matrix.piece_bytes / 4; }

  /// Calls `add(i, inputs, weights)` for each vector of a tile, with four inputs from `k` on.
  template <int kRows, int kVectors, class Add>
  static HWY_INLINE void step(Rows<const std::uint8_t> left, const std::uint8_t* panel,
                              std::size_t k, const Add& add) {
    panel += k * kVectors * kLanes;
    const std::array weights{hn::Load(kBytes, panel),
                             hn::Load(kBytes, panel + 4 * (kVectors - 1) * kLanes)};
    HWY_UNROLL(16)
    for (int i = 0; i < kRows * kVectors; ++i) {
      add(i, four_bytes(left[i / kVectors] + k), hn::BitCast(kInts, weights[i % kVectors]));
    }
  }

  template <int kRows, int kVectors>
  HWY_INLINE void add_dot_products(Rows<const std::uint8_t> left, const std::uint8_t* panel,
                                   Lookahead ahead,
                                   std::array<Ints, kRows * kVectors>& sums) const {
    const auto add = [&](int i, Ints inputs, Ints weights) HWY_ATTR {
      sums[i] = add_byte_products(inputs, weights, sums[i]);
      pin(sums[i]);
    };
    const std::size_t bytes = matrix.piece_bytes;
    // Unrolled further, the loop would have more addresses than there are registers.
    HWY_UNROLL(1)
    for (std::size_t k = 0; k < bytes; k += 16) {
      ahead.advance(4);
      HWY_UNROLL(4)
      for (std::size_t at = k; at < k + 16; at += 4) step<kRows, kVectors>(left, panel, at, add);
    }
  }

  /// Gathers kInt8Run inputs' products in 16 bits, which the weights' scales keep from overflowing.
  template <int kRows, int kVectors>
  HWY_INLINE void add_in_runs(Rows<const std::uint8_t> left, const std::uint8_t* panel,
                              Lookahead ahead, std::array<Ints, kRows * kVectors>& sums) const {
    for (int done = 0; done < matrix.piece_bytes;
         done += kInt8Run, left.data += kInt8Run, panel += kInt8Run * kVectors * kLanes) {
      std::array<Shorts, kRows * kVectors> partial{};
      HWY_UNROLL(8)
      for (std::size_t k = 0; k < kInt8Run; k += 4) {
        // The additions fill every issue slot, so a prefetch at each step would cost a tenth.
        if (k % 16 == 0) ahead.advance(4);
        step<kRows, kVectors>(left, panel, k, [&](int i, Ints inputs, Ints weights) HWY_ATTR {
          const Shorts products = hn::SatWidenMulPairwiseAdd(kShorts, hn::BitCast(kBytes, inputs),
                                                             hn::BitCast(kSignedBytes, weights));
          partial[i] = k == 0 ? products : hn::Add(partial[i], products);
          pin(partial[i]);
        });
      }
      HWY_UNROLL(12)
      for (int i = 0; i < kRows * kVectors; ++i)
        sums[i] = hn::Add(sums[i], hn::WidenMulPairwiseAdd(kInts, partial[i], hn::Set(kShorts, 1)));
    }
  }

  template <int kRows, int kVectors>
  HWY_NOINLINE HWY_FLATTEN void tile(int row, int col, Lookahead ahead) const {
    std::array<Ints, kRows * kVectors> sums{};
    HWY_UNROLL(16)
    for (int i = 0; i < kRows * kVectors; ++i) sums[i] = hn::Zero(kInts);
    const std::uint8_t* panel = matrix.panels + col * matrix.depth();
    if constexpr (kDotProduct)
      add_dot_products<kRows, kVectors>(in.bytes.from(row), panel, ahead, sums);
    else
      add_in_runs<kRows, kVectors>(in.bytes.from(row), panel, ahead, sums);
    finish<kRows, kVectors>(sums, row, col);
  }

  template <int kRows, int kVectors>
  HWY_INLINE void finish(const std::array<Ints, kRows * kVectors>& sums, int row, int col) const {
    // Copies, since a store may alias any member.
    const NarrowMatrix weights = matrix;
    const Rows<float> result = out.from(row);
    const Quantization* quantization = in.quantization + row;
    HWY_UNROLL(16)
    for (int i = 0; i < kRows * kVectors; ++i) {
      const int at = col + i % kVectors * kLanes;
      store(dequantized(sums[i], quantization[i / kVectors], weights, at),
            result[i / kVectors] + at);
    }
  }
};

struct Bfloat16Product {
  static constexpr int kMostRows = HWY_NATIVE_DOT_BF16 != 0 ? 6 : 4;
  NarrowRows in;
  NarrowMatrix matrix;
  Rows<float> out;

  int steps() const { return static_cast<int>(matrix.depth() / 4); }

  template <class Halves>
  static HWY_INLINE Floats add_products(Halves left, Halves right, Floats sums) {
    if constexpr (HWY_NATIVE_DOT_BF16 != 0) {
      Floats unused = hn::Zero(kFloats);
      return hn::ReorderWidenMulAccumulate(kFloats, left, right, sums, unused);
    }
    sums = hn::MulAdd(hn::PromoteOddTo(kFloats, left), hn::PromoteOddTo(kFloats, right), sums);
    return hn::MulAdd(hn::PromoteEvenTo(kFloats, left), hn::PromoteEvenTo(kFloats, right), sums);
  }

  template <int kRows, int kVectors>
  HWY_NOINLINE void tile(int row, int col, Lookahead ahead) const {
    std::array<Floats, kRows * kVectors> sums{};
    HWY_UNROLL(12)
    for (int i = 0; i < kRows * kVectors; ++i)
      sums[i] = load(matrix.bias + col + i % kVectors * kLanes);
    const std::uint8_t* panel = matrix.panels + col * matrix.depth();
    for (int piece = 0; piece < matrix.pieces; ++piece) {
      const Rows<const std::uint8_t> left{in.bytes[row] + piece * in.piece_stride, in.bytes.stride};
      for (int k = 0; k < matrix.piece_bytes; k += 4, panel += 4 * kVectors * kLanes) {
        ahead.advance();
        const std::array weights{hn::Load(kBytes, panel),
                                 hn::Load(kBytes, panel + 4 * (kVectors - 1) * kLanes)};
        HWY_UNROLL(12)
        for (int i = 0; i < kRows * kVectors; ++i) {
          sums[i] = add_products(hn::BitCast(kHalves, four_bytes(left[i / kVectors] + k)),
                                 hn::BitCast(kHalves, weights[i % kVectors]), sums[i]);
        }
      }
    }
    const Rows<float> result{out[row] + col, out.stride};
    HWY_UNROLL(12)
    for (int i = 0; i < kRows * kVectors; ++i)
      store(sums[i], result[i / kVectors] + i % kVectors * kLanes);
  }
};

template <class Product>
void multiply_narrow(const NarrowRows& in, int rows, const NarrowMatrix& matrix, Rows<float> out) {
  for_each_tile(Product{in, matrix, out}, rows);
}

inline void dequantize(Rows<float> sums, int rows, const Quantization* quantization,
                       const NarrowMatrix& matrix) {
  const NarrowMatrix weights = matrix;
  for (int row = 0; row < rows; ++row) {
    const Quantization own = quantization[row];
    for (int col = 0; col < weights.cols; col += kLanes) {
      const Ints whole = hn::BitCast(kInts, load(sums[row] + col));
      store(dequantized(whole, own, weights, col), sums[row] + col);
    }
  }
}

/// In two passes, so that one row's divisions overlap the next row's loads.
inline void quantize(Rows<const float> in, int rows, int width, Rows<std::uint8_t> out,
                     Quantization* quantization) {
  for (int row = 0; row < rows; ++row) {
    const auto [low, high] = extremes(in[row], width);
    const float range = std::max(high - low, 1e-20F);
    quantization[row] = {range * (1.F / kActivationLevels), low};
  }
  const hn::Rebind<std::uint8_t, decltype(kShorts)> narrow;
  for (int row = 0; row < rows; ++row) {
    const auto [scale, low] = quantization[row];
    const Floats inverse = all(1 / scale);
    const Floats zero = hn::Round(hn::Mul(all(-low), inverse));
    quantization[row].offset = -hn::GetLane(zero) * scale;
    const float* values = in[row];
    std::uint8_t* bytes = out[row];
    const auto level = [&](int at) {
      const Floats exact = hn::MulAdd(load(values + at), inverse, hn::Add(zero, all(0.5F)));
      return hn::ConvertInRangeTo(kInts, hn::Min(exact, all(kActivationLevels)));
    };
    int i = 0;
    for (; i + 2 * kLanes <= width; i += 2 * kLanes) {
      const Shorts both = hn::OrderedDemote2To(kShorts, level(i), level(i + kLanes));
      hn::StoreU(hn::DemoteTo(narrow, both), narrow, bytes + i);
    }
    const hn::Rebind<std::uint8_t, FloatTag> last;
    if (i < width) hn::StoreU(hn::DemoteTo(last, level(i)), last, bytes + i);
  }
}

inline void to_bfloat16(Rows<const float> in, int rows, int width, Rows<std::uint8_t> out) {
  const hn::Rebind<hwy::bfloat16_t, FloatTag> halves;
  const hn::Repartition<std::uint8_t, decltype(halves)> bytes;
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < width; i += kLanes)
      hn::StoreU(hn::BitCast(bytes, hn::DemoteTo(halves, load(in[row] + i))), bytes,
                 out[row] + 2 * i);
  }
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
