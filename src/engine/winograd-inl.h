// Winograd's transforms. Highway includes this file once per instruction set.
#if defined(CRTR_WINOGRAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_WINOGRAD_INL_H
#undef CRTR_WINOGRAD_INL_H
#else
#define CRTR_WINOGRAD_INL_H
#endif

#include <array>

#include "engine/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::engine::HWY_NAMESPACE {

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

inline void to_winograd(const Tile& tile, Rows<float> planes) {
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

inline void from_winograd(Rows<const float> planes, float scale, const float* bias, Finish how,
                          int rows, int cols, const Tile& tile) {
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
        if (col < cols)
          store(hn::MulAdd(line[col], all(scale), shift), how, out + col * tile.channels);
      }
    }
  }
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
