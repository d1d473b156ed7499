#include "jobshop/outlook.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jobshop/outlook.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crtr::jobshop::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void look_ahead(std::span<const Waiting> jobs, std::size_t stride, float* arrivals,
                float* pressures) {
  const hn::CappedTag<float, kMachinesAtOnce> floats;
  for (std::size_t first = 0; first < stride; first += hn::Lanes(floats)) {
    auto arrival = hn::Set(floats, 1e30F);
    auto pressure = hn::Zero(floats);
    for (const Waiting& job : jobs) {
      arrival = hn::Min(arrival,
                        hn::Add(hn::Set(floats, job.start), hn::LoadU(floats, job.ahead + first)));
      pressure = hn::Add(pressure, hn::Mul(hn::Set(floats, job.nearness),
                                           hn::LoadU(floats, job.ahead + stride + first)));
    }
    hn::StoreU(arrival, floats, arrivals + first);
    hn::StoreU(pressure, floats, pressures + first);
  }
}

}  // namespace crtr::jobshop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crtr::jobshop {

HWY_EXPORT(look_ahead);

LookAhead best_look_ahead() { return HWY_DYNAMIC_POINTER(look_ahead); }

}  // namespace crtr::jobshop
#endif
