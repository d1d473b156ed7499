#include "engine/kernels.h"

#include <array>
#include <cmath>

#include "model/layer_names.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "engine/multiply-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }

HWY_INLINE void store(Floats result, Finish how, float* out) {
  if (how == Finish::relu) return hn::StoreU(hn::ZeroIfNegative(result), kFloats, out);
  hn::StoreU(how == Finish::add ? hn::Add(result, load(out)) : hn::Mul(result, load(out)), kFloats,
             out);
}

Quantization quantize(const float* in, std::size_t count, std::uint8_t* out) {
  Floats lows = all(0);
  Floats highs = all(0);
  for (std::size_t i = 0; i < count; i += kLanes) {
    lows = hn::Min(lows, load(in + i));
    highs = hn::Max(highs, load(in + i));
  }
  const float low = hn::ReduceMin(kFloats, lows);
  const float scale = std::max(hn::ReduceMax(kFloats, highs) - low, 1e-20F) / kActivationLevels;
  const float zero = std::round(-low / scale);
  const Floats inverse = all(1 / scale);
  const hn::Rebind<std::uint8_t, FloatTag> narrow;
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Floats level = hn::MulAdd(load(in + i), inverse, all(zero + 0.5F));
    const Ints whole = hn::ConvertInRangeTo(kInts, hn::Min(level, all(kActivationLevels)));
    hn::StoreU(hn::DemoteTo(narrow, whole), narrow, out + i);
  }
  return {scale, -zero * scale};
}

template <int kVectors>
HWY_INLINE int sum_columns(Rows<const float> table, const std::uint32_t* picks, int count, int col,
                           int width, const float* start, float* out) {
  for (; col + kVectors * kLanes <= width; col += kVectors * kLanes) {
    std::array<Floats, kVectors> sums;
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) sums[v] = load(start + col + v * kLanes);
    for (int i = 0; i < count; ++i) {
      const float* row = table[picks[i]] + col;
      HWY_UNROLL(8)
      for (int v = 0; v < kVectors; ++v) sums[v] = hn::Add(sums[v], load(row + v * kLanes));
    }
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) hn::StoreU(sums[v], kFloats, out + col + v * kLanes);
  }
  return col;
}

void sum_rows(Rows<const float> table, const std::uint32_t* picks, int count, int width,
              const float* start, float* out) {
  int col = sum_columns<8>(table, picks, count, 0, width, start, out);
  col = sum_columns<4>(table, picks, count, col, width, start, out);
  col = sum_columns<2>(table, picks, count, col, width, start, out);
  sum_columns<1>(table, picks, count, col, width, start, out);
}

void add_to_rows(Rows<float> table, const std::uint32_t* picks, int count, int width,
                 const float* values) {
  for (int i = 0; i < count; ++i) {
    float* row = table[picks[i]];
    for (int col = 0; col < width; col += kLanes) store(load(values + col), Finish::add, row + col);
  }
}

void finish(const float* in, int width, Finish how, float* out) {
  for (int i = 0; i < width; i += kLanes) store(load(in + i), how, out + i);
}

void normalize(const float* in, const LayerNorm& norm, Finish how, float* out) {
  const int padded = round_up(norm.width, kPadding);
  const auto width = static_cast<float>(norm.width);
  Floats sums = all(0);
  for (int i = 0; i < padded; i += kLanes) sums = hn::Add(sums, load(in + i));
  const Floats mean = all(hn::ReduceSum(kFloats, sums) / width);
  Floats squares = all(0);
  for (int i = 0; i < norm.width; i += kLanes) {
    Floats centred = hn::Sub(load(in + i), mean);
    if (i + kLanes > norm.width)
      centred = hn::IfThenElseZero(hn::FirstN(kFloats, norm.width - i), centred);
    squares = hn::Add(squares, hn::Mul(centred, centred));
  }
  const Floats scale = all(1 / std::sqrt(hn::ReduceSum(kFloats, squares) / width + kNormEpsilon));
  for (int i = 0; i < padded; i += kLanes) {
    const Floats unit = hn::Mul(hn::Sub(load(in + i), mean), scale);
    store(hn::MulAdd(unit, load(norm.gain + i), load(norm.shift + i)), how, out + i);
  }
}

// The two transforms of F(4, 3) at the points 0, 1, -1, 2, -2 and infinity (Lavin and Gray, 2016).
HWY_INLINE void spread(Rows<const float> in, Rows<float> out) {
  const Floats d1 = load(in[1]);
  const Floats d2 = load(in[2]);
  const Floats d3 = load(in[3]);
  const Floats d4 = load(in[4]);
  const Floats even = hn::NegMulAdd(all(4), d2, d4);
  const Floats odd = hn::NegMulAdd(all(4), d1, d3);
  const Floats even_gap = hn::Sub(d4, d2);
  const Floats odd_gap = hn::Sub(d3, d1);
  hn::StoreU(hn::MulAdd(all(4), hn::Sub(load(in[0]), d2), even_gap), kFloats, out[0]);
  hn::StoreU(hn::Add(even, odd), kFloats, out[1]);
  hn::StoreU(hn::Sub(even, odd), kFloats, out[2]);
  hn::StoreU(hn::MulAdd(all(2), odd_gap, even_gap), kFloats, out[3]);
  hn::StoreU(hn::NegMulAdd(all(2), odd_gap, even_gap), kFloats, out[4]);
  hn::StoreU(hn::NegMulAdd(all(4), odd_gap, hn::Sub(load(in[5]), d3)), kFloats, out[5]);
}

HWY_INLINE std::array<Floats, 4> gather(Rows<const float> in) {
  const Floats near_sum = hn::Add(load(in[1]), load(in[2]));
  const Floats near_gap = hn::Sub(load(in[1]), load(in[2]));
  const Floats far_sum = hn::Add(load(in[3]), load(in[4]));
  const Floats far_gap = hn::Sub(load(in[3]), load(in[4]));
  return {hn::Add(hn::Add(load(in[0]), near_sum), far_sum), hn::MulAdd(all(2), far_gap, near_gap),
          hn::MulAdd(all(4), far_sum, near_sum),
          hn::Add(hn::MulAdd(all(8), far_gap, near_gap), load(in[5]))};
}

void to_winograd(const Tile& tile, Rows<float> planes) {
  alignas(64) std::array<float, 36 * kLanes> half;
  for (int channel = 0; channel < tile.channels; channel += kLanes) {
    for (int col = 0; col < 6; ++col) {
      spread({tile.pixels + col * tile.channels + channel, tile.row_stride},
             {&half[col * kLanes], 6 * kLanes});
    }
    for (int row = 0; row < 6; ++row) {
      spread({&half[row * 6 * kLanes], kLanes}, {planes[6 * row] + channel, planes.stride});
    }
  }
}

void from_winograd(Rows<const float> planes, const float* bias, Finish how, int rows, int cols,
                   const Tile& tile) {
  alignas(64) std::array<float, 24 * kLanes> half;
  for (int channel = 0; channel < tile.channels; channel += kLanes) {
    for (int col = 0; col < 6; ++col) {
      const std::array column = gather({planes[col] + channel, 6 * planes.stride});
      HWY_UNROLL(4)
      for (int row = 0; row < 4; ++row)
        hn::Store(column[row], kFloats, &half[(6 * row + col) * kLanes]);
    }
    const Floats shift = load(bias + channel);
    for (int row = 0; row < rows; ++row) {
      const std::array line = gather({&half[6 * row * kLanes], kLanes});
      float* out = tile.pixels + row * tile.row_stride + channel;
      HWY_UNROLL(4)
      for (int col = 0; col < 4; ++col) {
        if (col < cols) store(hn::Add(line[col], shift), how, out + col * tile.channels);
      }
    }
  }
}

}  // namespace

const Kernels* kernel_table() {
  static const Kernels kTable{hwy::TargetName(HWY_TARGET),
                              kLanes,
                              multiply,
                              multiply_int8,
                              quantize,
                              sum_rows,
                              add_to_rows,
                              finish,
                              normalize,
                              to_winograd,
                              from_winograd};
  return &kTable;
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crtr::engine {

HWY_EXPORT(kernel_table);

const Kernels& best_kernels() { return *HWY_DYNAMIC_DISPATCH(kernel_table)(); }

bool has_bfloat16() {
  return (hwy::SupportedTargets() & (HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_NEON_BF16)) != 0;
}

}  // namespace crtr::engine
#endif
