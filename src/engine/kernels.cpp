#include "engine/kernels.h"

#include <algorithm>
#include <array>

#include "model/layer_names.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "engine/moves-inl.h"
#include "engine/narrow-inl.h"
#include "engine/paired-inl.h"
#include "engine/shorts-inl.h"
#include "engine/tables-inl.h"
#include "engine/winograd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {
namespace {

void multiply(Rows<const float> in, int rows, const PackedMatrix& matrix, Rows<float> out) {
  for_each_tile(FloatProduct<>{in, matrix, out}, rows);
}

void finish(const float* in, int width, Finish how, float* out) {
  for (int i = 0; i < width; i += kLanes) store(load(in + i), how, out + i);
}

HWY_INLINE float dot(const float* left, const float* right, int width) {
  std::array<Floats, kPadding / kLanes> sums{};
  sums.fill(all(0));
  for (int i = 0; i < width; i += kPadding) {
    HWY_UNROLL(4)
    for (int v = 0; v < kPadding / kLanes; ++v)
      sums[v] = hn::MulAdd(load(left + i + v * kLanes), load(right + i + v * kLanes), sums[v]);
  }
  for (int v = 1; v < kPadding / kLanes; ++v) sums[0] = hn::Add(sums[0], sums[v]);
  return hn::ReduceSum(kFloats, sums[0]);
}

/// Layer norm, a vector of rows at a time, which share one square root and one division.
template <Finish kHow>
void normalize_to(Rows<const float> in, int rows, LayerNorm norm, Rows<float> out) {
  const int padded = round_up(norm.width, kPadding);
  const Floats share = all(1 / static_cast<float>(norm.width));
  std::array<float, kLanes> scales{};
  for (int first = 0; first < rows; first += kLanes) {
    const int count = std::min(kLanes, rows - first);
    for (int row = 0; row < count; ++row)
      scales[row] = dot(in[first + row], in[first + row], padded);
    const Floats variances = hn::MulAdd(load(scales.data()), share, all(kNormEpsilon));
    store(hn::Div(all(1), hn::Sqrt(variances)), scales.data());
    for (int row = 0; row < count; ++row) {
      const Floats scale = all(scales[row]);
      const float* values = in[first + row];
      float* results = out[first + row];
      HWY_UNROLL(2)
      for (int i = 0; i < padded; i += kLanes) {
        const Floats unit = hn::Mul(load(values + i), scale);
        store(hn::MulAdd(unit, load(norm.gain + i), load(norm.shift + i)), kHow, results + i);
      }
    }
  }
}

void normalize(Rows<const float> in, int rows, const LayerNorm& norm, Finish how, Rows<float> out) {
  if (how == Finish::relu) return normalize_to<Finish::relu>(in, rows, norm, out);
  if (how == Finish::add) return normalize_to<Finish::add>(in, rows, norm, out);
  normalize_to<Finish::gate>(in, rows, norm, out);
}

}  // namespace

const Kernels* kernel_table() {
  static const Kernels kTable{.instruction_set = hwy::TargetName(HWY_TARGET),
                              .lanes = kLanes,
                              .multiply = multiply,
                              .narrow = {.panel_cols = 2 * kLanes,
                                         .piece_unit = kInt8Run,
                                         .chunk_rows = 24,
                                         .int8 = multiply_narrow<Int8Product>,
                                         .bf16 = multiply_narrow<Bfloat16Product>,
                                         .pairing = kPairing},
                              .quantize = quantize,
                              .to_bfloat16 = to_bfloat16,
                              .dequantize = dequantize,
                              .sum_rows = sum_rows,
                              .change_sums = change_sums,
                              .finish = finish,
                              .normalize = normalize,
                              .dot = dot,
                              .show_moves = show_moves,
                              .rate_moves = rate_moves,
                              .to_winograd = to_winograd,
                              .from_winograd = from_winograd,
                              .to_levels = to_levels,
                              .to_short_winograd = to_short_winograd,
                              .multiply_shorts = multiply_shorts};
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
