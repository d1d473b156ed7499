// Winograd's algorithm in 16-bit integers. Highway includes this file once per instruction set.
#if defined(CRTR_SHORTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_SHORTS_INL_H
#undef CRTR_SHORTS_INL_H
#else
#define CRTR_SHORTS_INL_H
#endif

#include <algorithm>
#include <cmath>

#include "engine/multiply-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {

inline float to_levels(const float* in, std::size_t count, std::int16_t* out) {
  const auto [low, high] = extremes(in, count);
  // A plane's coefficients come to at most 100 in size, and those of one sign to at most 68.
  constexpr float kRoom = 32767 - 100;
  const float reach = 68 * std::max(-low, high) + 32 * std::min(-low, high);
  // With a power of two, similar boards round alike, and their errors cancel in a comparison.
  const float step = std::ldexp(2.F, std::ilogb(std::max(reach / kRoom, 1e-20F)));
  const Floats inverse = all(1 / step);
  const hn::Rebind<std::int16_t, FloatTag> half;
  const auto level = [&](std::size_t at) {
    return hn::NearestInt(hn::Mul(load(in + at), inverse));
  };
  std::size_t i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes)
    hn::StoreU(hn::OrderedDemote2To(kShorts, level(i), level(i + kLanes)), kShorts, out + i);
  if (i < count) hn::StoreU(hn::DemoteTo(half, level(i)), half, out + i);
  return step;
}

/// The transform of `spread`. Sums may wrap round on the way, as only the results have to fit.
HWY_INLINE void spread_shorts(Rows<const std::int16_t> in, Rows<std::int16_t> out) {
  const auto at = [&](int row) { return hn::LoadU(kShorts, in[row]); };
  const Shorts even = hn::Sub(at(4), hn::ShiftLeft<2>(at(2)));
  const Shorts odd = hn::Sub(at(3), hn::ShiftLeft<2>(at(1)));
  const Shorts even_gap = hn::Sub(at(4), at(2));
  const Shorts odd_gap = hn::ShiftLeft<1>(hn::Sub(at(3), at(1)));
  const Shorts first = hn::Add(hn::ShiftLeft<2>(hn::Sub(at(0), at(2))), even_gap);
  const Shorts last = hn::Sub(hn::Sub(at(5), at(3)), hn::ShiftLeft<1>(odd_gap));
  hn::StoreU(first, kShorts, out[0]);
  hn::StoreU(hn::Add(even, odd), kShorts, out[1]);
  hn::StoreU(hn::Sub(even, odd), kShorts, out[2]);
  hn::StoreU(hn::Add(even_gap, odd_gap), kShorts, out[3]);
  hn::StoreU(hn::Sub(even_gap, odd_gap), kShorts, out[4]);
  hn::StoreU(last, kShorts, out[5]);
}

inline void to_short_winograd(const ShortTile& given, Rows<std::int16_t> planes) {
  constexpr int kAtOnce = 2 * kLanes;
  const ShortTile tile = given;
  alignas(64) std::array<std::int16_t, 36 * kAtOnce> half;
  for (int channel = 0; channel < tile.channels; channel += kAtOnce) {
    for (int col = 0; col < 6; ++col) {
      spread_shorts({tile.pixels + col * tile.channels + channel, tile.row_stride},
                    {&half[col * kAtOnce], 6 * kAtOnce});
    }
    for (int row = 0; row < 6; ++row)
      spread_shorts({&half[row * 6 * kAtOnce], kAtOnce},
                    {planes[6 * row] + channel, planes.stride});
  }
}

struct ShortProduct {
  static constexpr int kMostRows = 6;
  Rows<const std::int16_t> in;
  ShortMatrix matrix;
  Rows<float> out;

  int steps() const { return matrix.inputs / 2; }

  static HWY_INLINE Ints add_products(Shorts left, Shorts right, Ints sums) {
    if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL) {
      Ints unused = hn::Zero(kInts);
      return hn::ReorderWidenMulAccumulate(kInts, left, right, sums, unused);
    }
    return hn::Add(sums, hn::WidenMulPairwiseAdd(kInts, left, right));
  }

  template <int kRows, int kVectors>
  HWY_NOINLINE void tile(int row, int col, Lookahead ahead) const {
    std::array<Ints, kRows * kVectors> sums{};
    HWY_UNROLL(12)
    for (int i = 0; i < kRows * kVectors; ++i) sums[i] = hn::Zero(kInts);
    const Rows<const std::int16_t> left = in.from(row);
    const std::size_t inputs = matrix.inputs;
    const std::int16_t* panel = matrix.panels + col * inputs;
    HWY_UNROLL(2)
    for (std::size_t k = 0; k < inputs; k += 2, panel += 2 * kVectors * kLanes) {
      ahead.advance();
      const std::array weights{hn::Load(kShorts, panel),
                               hn::Load(kShorts, panel + 2 * (kVectors - 1) * kLanes)};
      HWY_UNROLL(12)
      for (int i = 0; i < kRows * kVectors; ++i) {
        const Shorts pair = hn::BitCast(kShorts, four_bytes(left[i / kVectors] + k));
        sums[i] = add_products(pair, weights[i % kVectors], sums[i]);
        pin(sums[i]);
      }
    }
    const std::array scales{load(matrix.scales + col),
                            load(matrix.scales + col + (kVectors - 1) * kLanes)};
    const Rows<float> result{out[row] + col, out.stride};
    HWY_UNROLL(12)
    for (int i = 0; i < kRows * kVectors; ++i) {
      store(hn::Mul(hn::ConvertTo(kFloats, sums[i]), scales[i % kVectors]),
            result[i / kVectors] + i % kVectors * kLanes);
    }
  }
};

inline void multiply_shorts(Rows<const std::int16_t> in, int rows, const ShortMatrix& matrix,
                            Rows<float> out) {
  for_each_tile(ShortProduct{in, matrix, out}, rows);
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
