#include "io/halves.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/halves.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crtr::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 8> kFloats;
constexpr hn::Rebind<hwy::float16_t, decltype(kFloats)> kHalves;
constexpr hn::Repartition<std::uint8_t, decltype(kHalves)> kBytes;

void widen(const std::uint8_t* bytes, std::size_t count, float* values) {
  for (std::size_t i = 0; i < count; i += hn::Lanes(kFloats)) {
    const auto halves = hn::BitCast(kHalves, hn::LoadN(kBytes, bytes + 2 * i, 2 * (count - i)));
    hn::StoreN(hn::PromoteTo(kFloats, halves), kFloats, values + i, count - i);
  }
}

void narrow(const float* values, std::size_t count, std::uint8_t* bytes) {
  for (std::size_t i = 0; i < count; i += hn::Lanes(kFloats)) {
    const auto halves = hn::DemoteTo(kHalves, hn::LoadN(kFloats, values + i, count - i));
    hn::StoreN(hn::BitCast(kBytes, halves), kBytes, bytes + 2 * i, 2 * (count - i));
  }
}

}  // namespace crtr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crtr {

HWY_EXPORT(widen);
HWY_EXPORT(narrow);

void from_halves(std::string_view bytes, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(widen)(reinterpret_cast<const std::uint8_t*>(bytes.data()), values.size(),
                              values.data());
}

void to_halves(std::span<const float> values, char* bytes) {
  HWY_DYNAMIC_DISPATCH(narrow)(values.data(), values.size(),
                               reinterpret_cast<std::uint8_t*>(bytes));
}

}  // namespace crtr
#endif
