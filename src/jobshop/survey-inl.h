// What all the moves of a job shop's state share. Highway includes this file once per instruction
// set.
#if defined(CRTR_SURVEY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRTR_SURVEY_INL_H
#undef CRTR_SURVEY_INL_H
#else
#define CRTR_SURVEY_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "jobshop/stages.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::jobshop::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kLanesAtMost> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kTimes;
constexpr std::ptrdiff_t kLanes = hn::MaxLanes(kFloats);
using Floats = hn::Vec<decltype(kFloats)>;

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE auto load(const Time* from) { return hn::LoadU(kTimes, from); }
HWY_INLINE Floats real(const Time* from) { return hn::ConvertTo(kFloats, load(from)); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, kFloats, to); }

/// 2 to a power, to within a few thousandths.
HWY_INLINE Floats rough_exp2(Floats power) {
  power = hn::Clamp(power, all(-40), all(40));
  const Floats whole = hn::Floor(power);
  const Floats part = hn::Sub(power, whole);
  const Floats rest = hn::MulAdd(hn::MulAdd(part, all(0.34F), all(0.66F)), part, all(1));
  return hn::BitCast(
      kFloats, hn::Add(hn::BitCast(kTimes, rest), hn::ShiftLeft<23>(hn::ConvertTo(kTimes, whole))));
}
HWY_INLINE float rough_exp2(float power) { return hn::GetLane(rough_exp2(all(power))); }

HWY_INLINE float rough_log2(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  const float part = static_cast<float>(bits & 0x7fffff) * 0x1p-23F;
  return static_cast<float>((bits >> 23) - 127) +
         part * (1.4209F + part * (0.1563F * part - 0.5772F));
}

/// The estimate of a state is a soft maximum of when its jobs and machines can end. Each has a
/// weight, which doubles for every `softness` that it ends later.
struct Survey {
  void fit(const Stages& shop) {
    queue.resize(shop.job_room);
    for (auto* each : {&job_weights, &starts, &nearness, &delayed}) each->resize(shop.job_room);
    for (auto* each : {&arrivals, &pressures, &machine_ends, &machine_weights})
      each->resize(shop.machine_room + 1);
  }

  void take(const Stages& shop, const Floor<const Time>& floor) {
    survey_jobs(shop, floor);
    for (std::ptrdiff_t first = 0; first < shop.machine_room; first += 3 * kLanes) {
      const std::ptrdiff_t vectors = (shop.machine_room - first) / kLanes;
      if (vectors == 1) look_ahead<1>(shop, floor, first);
      if (vectors == 2) look_ahead<2>(shop, floor, first);
      if (vectors >= 3) look_ahead<3>(shop, floor, first);
    }
    survey_machines(shop, floor);
    weigh(shop, floor);
  }

  float weight_of(float end) const { return rough_exp2((end - bound) * sharpness); }

  int machine = 0;  ///< That of the operation that can end first.
  int first_to_end = 0;
  Time first_end = 0;
  int queued = 0;
  std::vector<int> queue;    ///< The jobs that wait for that machine.
  std::vector<int> offered;  ///< Room for some of those.
  float jobs_left = 0, operations_left = 0, mean_rest = 0;
  float bound = 0, job_bound = 0;
  float softness = 1, sharpness = 1;
  float wait = 0;  ///< What a job is expected to lose at each operation.
  float job_weight = 0, machine_weight = 0;
  std::vector<float> job_weights, starts, nearness, delayed;
  /// For each machine: when a job can first arrive, how much work is about to, and when it can end.
  std::vector<float> arrivals, pressures, machine_ends, machine_weights;

 private:
  HWY_INLINE void survey_jobs(const Stages& shop, const Floor<const Time>& floor) {
    auto earliest = hn::Set(kTimes, std::numeric_limits<Time>::max());
    Floats latest = all(0);
    Floats jobs = all(0);
    Floats operations = all(0);
    Floats rests = all(0);
    for (std::ptrdiff_t job = 0; job < shop.job_room; job += kLanes) {
      earliest = hn::Min(earliest, hn::Add(load(floor.starts + job), load(floor.durations + job)));
      const Floats end = hn::Add(real(floor.starts + job), real(floor.rests + job));
      latest = hn::Max(latest, end);
      const Floats works = hn::Min(real(floor.lefts + job), all(1));
      jobs = hn::Add(jobs, works);
      operations = hn::Add(operations, real(floor.lefts + job));
      rests = hn::MulAdd(works, real(floor.rests + job), rests);
    }
    first_end = hn::ReduceMin(kTimes, earliest);
    job_bound = hn::ReduceMax(kFloats, latest);
    jobs_left = hn::ReduceSum(kFloats, jobs);
    operations_left = hn::ReduceSum(kFloats, operations);
    mean_rest = hn::ReduceSum(kFloats, rests) / jobs_left;

    const Floats fade = all(0.25F / shop.unit);
    const Floats faded = all(static_cast<float>(first_end) + 3.5F * shop.unit);
    for (std::ptrdiff_t job = 0; job < shop.job_room; job += kLanes) {
      const Floats start = real(floor.starts + job);
      store(start, &starts[job]);
      store(hn::Clamp(hn::Mul(hn::Sub(faded, start), fade), all(0), all(1)), &nearness[job]);
    }
    first_to_end = 0;
    for (std::ptrdiff_t job = 0; job < shop.job_room; job += kLanes) {
      const auto ends = hn::Add(load(floor.starts + job), load(floor.durations + job));
      const auto lane = hn::FindFirstTrue(kTimes, hn::Eq(ends, hn::Set(kTimes, first_end)));
      first_to_end = lane < 0 ? first_to_end : static_cast<int>(job + lane);
    }
    machine = floor.machines[first_to_end];
    queued = 0;
    for (std::ptrdiff_t first = 0; first < shop.job_room; first += 64) {
      std::uint64_t bits = 0;
      for (std::ptrdiff_t job = first; job < std::min(first + 64, shop.job_room); job += kLanes) {
        const auto waits = hn::Eq(load(floor.machines + job), hn::Set(kTimes, machine));
        bits |= hn::BitsFromMask(kTimes, waits) << (job - first);
      }
      for (; bits != 0; bits &= bits - 1)
        queue[queued++] = static_cast<int>(first) + std::countr_zero(bits);
    }
  }

  template <int kVectors>
  HWY_INLINE void look_ahead(const Stages& shop, const Floor<const Time>& floor,
                             std::ptrdiff_t first) {
    std::array<Floats, kVectors> arrival{};
    std::array<Floats, kVectors> pressure{};
    arrival.fill(all(kFar));
    pressure.fill(all(0));
    for (int job = 0; job < shop.jobs; ++job) {
      const float* ahead = shop.ahead_of(floor.stages[job]) + first;
      HWY_UNROLL(3)
      for (int i = 0; i < kVectors; ++i) {
        arrival[i] = hn::Min(arrival[i], hn::Add(all(starts[job]), load(ahead + i * kLanes)));
        pressure[i] = hn::MulAdd(all(nearness[job]), load(ahead + shop.machine_room + i * kLanes),
                                 pressure[i]);
      }
    }
    for (int i = 0; i < kVectors; ++i) {
      store(arrival[i], &arrivals[first + i * kLanes]);
      store(pressure[i], &pressures[first + i * kLanes]);
    }
  }

  HWY_INLINE void survey_machines(const Stages& shop, const Floor<const Time>& floor) {
    Floats latest = all(job_bound);
    for (std::ptrdiff_t i = 0; i < shop.machine_room; i += kLanes) {
      const Floats free = real(floor.frees + i);
      const Floats arrival = hn::Max(load(&arrivals[i]), free);
      store(arrival, &arrivals[i]);
      const Floats end = hn::IfThenElse(
          hn::Ge(arrival, all(kFar)), hn::Add(free, real(&shop.last_tails[i])),
          hn::Add(hn::Add(arrival, real(floor.loads + i)), load(&shop.least_tails[i])));
      store(end, &machine_ends[i]);
      latest = hn::Max(latest, end);
    }
    bound = hn::ReduceMax(kFloats, latest);
  }

  HWY_INLINE void weigh(const Stages& shop, const Floor<const Time>& floor) {
    // The more is left to do, the less it is known what will end last.
    softness =
        shop.unit * (0.25F + 0.3F * std::sqrt(operations_left / static_cast<float>(shop.machines)));
    sharpness = 1 / softness;
    wait = 0.1F * shop.unit;
    const auto weights = [&](Floats ends) HWY_ATTR {
      return rough_exp2(hn::Mul(hn::Sub(ends, all(bound)), all(sharpness)));
    };
    Floats sum = all(0);
    for (std::ptrdiff_t job = 0; job < shop.job_room; job += kLanes) {
      const Floats rest = hn::MulAdd(real(floor.lefts + job), all(wait), real(floor.rests + job));
      const Floats own = weights(hn::Add(load(&starts[job]), rest));
      store(own, &job_weights[job]);
      sum = hn::Add(sum, own);
    }
    job_weight = hn::ReduceSum(kFloats, sum);
    sum = all(0);
    for (std::ptrdiff_t i = 0; i < shop.machine_room; i += kLanes) {
      const Floats own = weights(load(&machine_ends[i]));
      store(own, &machine_weights[i]);
      sum = hn::Add(sum, own);
    }
    machine_weight = hn::ReduceSum(kFloats, sum);
    for (int i = 0; i < queued; ++i) {
      const int job = queue[i];
      delayed[i] = weight_of(static_cast<float>(first_end + floor.rests[job]) +
                             wait * static_cast<float>(floor.lefts[job]));
    }
  }
};

}  // namespace crtr::jobshop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
