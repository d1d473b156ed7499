// The vectors that all kernels use. Highway includes this file once per instruction set.
#if defined(CRTR_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_VECTORS_INL_H
#undef CRTR_VECTORS_INL_H
#else
#define CRTR_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>
#include <utility>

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

HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, kFloats, to); }
HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }

/// The least and the greatest of some values and 0.
HWY_INLINE std::pair<float, float> extremes(const float* values, std::size_t count) {
  Floats lows = all(0);
  Floats highs = all(0);
  std::size_t i = 0;
  // Four at a time, so that few steps wait for the one before.
  for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
    const std::array four{load(values + i), load(values + i + kLanes),
                          load(values + i + 2 * kLanes), load(values + i + 3 * kLanes)};
    lows = hn::Min(lows, hn::Min(hn::Min(four[0], four[1]), hn::Min(four[2], four[3])));
    highs = hn::Max(highs, hn::Max(hn::Max(four[0], four[1]), hn::Max(four[2], four[3])));
  }
  for (; i < count; i += kLanes) {
    lows = hn::Min(lows, load(values + i));
    highs = hn::Max(highs, load(values + i));
  }
  return {hn::ReduceMin(kFloats, lows), hn::ReduceMax(kFloats, highs)};
}

HWY_INLINE Ints four_bytes(const void* from) {
  std::int32_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return hn::Set(kInts, word);
}

/// Keeps the compiler from regrouping a chain of additions, which would spill registers.
template <class Vector>
HWY_INLINE void pin([[maybe_unused]] Vector& sum) {
#if HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128
  asm volatile("" : "+v"(sum.raw));
#endif
}

HWY_INLINE void store(Floats result, Finish how, float* out) {
  if (how == Finish::add) return store(hn::Add(result, load(out)), out);
  result = hn::ZeroIfNegative(result);
  store(how == Finish::relu ? result : hn::Mul(result, load(out)), out);
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
