#include <array>

#include "core/stopwatch.h"
#include "rates.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peak.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crtr::benchmarks::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

double multiply_add_rate() {
  constexpr int kChains = 12;  // Enough to hide the latency of two FMA units.
  constexpr int kRounds = 4'000'000;
  const hn::ScalableTag<float> floats;
  volatile float opaque = 0.5F;
  const auto factor = hn::Set(floats, opaque);
  std::array<hn::Vec<decltype(floats)>, kChains> sums;
  for (auto& sum : sums) sum = hn::Set(floats, opaque);
  const Stopwatch clock;
  for (int round = 0; round < kRounds; ++round) {
    HWY_UNROLL(12)
    for (auto& sum : sums) sum = hn::MulAdd(sum, factor, factor);
  }
  HWY_UNROLL(12)
  for (const auto& sum : sums) opaque = hn::ReduceSum(floats, sum);
  return 2.0 * kChains * kRounds * static_cast<double>(hn::Lanes(floats)) / clock.seconds();
}

}  // namespace crtr::benchmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crtr::benchmarks {

HWY_EXPORT(multiply_add_rate);

double peak_rate() { return HWY_DYNAMIC_DISPATCH(multiply_add_rate)(); }

}  // namespace crtr::benchmarks
#endif
