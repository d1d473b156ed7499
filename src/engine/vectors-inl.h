// The vectors that all kernels use. Highway includes this file once per instruction set.
#if defined(CRTR_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_VECTORS_INL_H
#undef CRTR_VECTORS_INL_H
#else
#define CRTR_VECTORS_INL_H
#endif

#include <hwy/highway.h>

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

HWY_INLINE void store(Floats result, Finish how, float* out) {
  if (how == Finish::add) return store(hn::Add(result, load(out)), out);
  result = hn::ZeroIfNegative(result);
  store(how == Finish::relu ? result : hn::Mul(result, load(out)), out);
}

}  // namespace crtr::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
