#include "jobshop/expander.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jobshop/expander.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "jobshop/survey-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crtr::jobshop::HWY_NAMESPACE {
namespace {

/// Beyond this, a plan for thousands of jobs on a few machines would take many seconds.
constexpr std::size_t kMostOffered = 24;

class ShopExpander final : public Expander {
 public:
  explicit ShopExpander(const Shop& shop) : shop_(shop) {}

  State start() const override {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(shop_.start.data());
    return {bytes, bytes + shop_.start.size() * sizeof(Time)};
  }
  std::size_t key_bytes() const override { return shop_.job_room * sizeof(Time); }
  bool revisits() const override { return false; }
  Cost unit() const override { return shop_.unit / 10; }

  bool dominates(StateView state, StateView other) const override {
    const Time* own = floor_of(state).starts;
    const Time* others = floor_of(other).starts;
    auto later = hn::Zero(kTimes);
    for (std::ptrdiff_t i = 0; i < shop_.job_room + shop_.machine_room; i += kLanes)
      later = hn::Max(later, hn::Sub(load(own + i), load(others + i)));
    return hn::ReduceMax(kTimes, later) == 0;
  }

  void make_child(StateView state, Move job, std::span<std::uint8_t> child) const override {
    std::memcpy(child.data(), state.data(), state.size());
    const Floor<const Time> before = floor_of(state);
    const Floor<Time> floor = shop_.floor_at(reinterpret_cast<Time*>(child.data()));
    const int machine = before.machines[job];
    const Time end = before.starts[job] + before.durations[job];
    for (std::ptrdiff_t i = 0; i < shop_.job_room; i += kLanes) {
      const auto waits = hn::Eq(load(before.machines + i), hn::Set(kTimes, machine));
      hn::StoreU(hn::Max(load(before.starts + i), hn::IfThenElseZero(waits, hn::Set(kTimes, end))),
                 kTimes, floor.starts + i);
    }
    floor.frees[machine] = end;
    floor.loads[machine] -= before.durations[job];
    shop_.enter(floor, job, before.stages[job] + 1);
    floor.starts[job] = std::max(end, floor.frees[floor.machines[job]]);
  }

  void expand(StateView states, Branches& out) const override {
    thread_local Survey own;
    Survey& survey = own;
    survey.fit(shop_);
    for (; !states.empty(); states = states.subspan(shop_.start.size() * sizeof(Time))) {
      const Floor<const Time> floor = floor_of(states);
      survey.take(shop_, floor);
      std::vector<int>& offered = survey.offered;
      offered.clear();
      for (const int job : std::span(survey.queue).first(survey.queued)) {
        if (floor.starts[job] < survey.first_end || job == survey.first_to_end)
          offered.push_back(job);
      }
      const bool is_cut = offered.size() > kMostOffered;
      if (is_cut) {
        std::ranges::nth_element(offered, offered.begin() + kMostOffered, {}, [&](int job) {
          return std::tuple(floor.starts[job], -floor.rests[job], job);
        });
        offered.resize(kMostOffered);
      }
      for (const int job : offered) {
        const std::span<float> row = out.add(
            survey.operations_left == 1 ? last_branch(floor, job) : branch_of(floor, survey, job));
        if (!row.empty()) describe(floor, survey, job, row.data());
      }
      out.end_state(is_cut ? shop_.certainty * survey.bound : kNoPlan);
    }
  }

 private:
  Floor<const Time> floor_of(StateView state) const {
    return shop_.floor_at(reinterpret_cast<const Time*>(state.data()));
  }

  HWY_INLINE Branch branch_of(const Floor<const Time>& floor, const Survey& survey, int job) const {
    const Stage& next = shop_.all[floor.stages[job] + 1];
    const Time end = floor.starts[job] + floor.durations[job];
    Time latest = std::max(end, floor.frees[next.machine]) + next.rest;
    float weight =
        survey.job_weight - survey.job_weights[job] +
        survey.weight_of(static_cast<float>(latest) + survey.wait * static_cast<float>(next.left));
    const float delay = rough_exp2(static_cast<float>(end - survey.first_end) * survey.sharpness);
    for (int i = 0; i < survey.queued; ++i) {
      const int other = survey.queue[i];
      const float gain = std::max(0.F, survey.delayed[i] * delay - survey.job_weights[other]);
      weight += other == job ? 0 : gain;
      latest = std::max(latest, other == job ? 0 : end + floor.rests[other]);
    }
    const Time load = floor.loads[survey.machine] - floor.durations[job];
    const float machine_end = static_cast<float>(end + load) + shop_.least_tails[survey.machine];
    weight += survey.machine_weight - survey.machine_weights[survey.machine] +
              survey.weight_of(machine_end);
    const float bound = std::max({survey.bound, static_cast<float>(latest), machine_end});
    return {.bound = shop_.certainty * bound,
            .estimate = Cost{survey.bound} + survey.softness * rough_log2(std::max(weight, 1e-9F)),
            .move = static_cast<Move>(job)};
  }

  Branch last_branch(const Floor<const Time>& floor, int last) const {
    Time makespan = shop_.least_makespan;
    for (int job = 0; job < shop_.jobs; ++job)
      makespan = std::max(makespan, floor.starts[job] + floor.rests[job]);
    for (int machine = 0; machine < shop_.machines; ++machine)
      makespan = std::max(makespan, floor.frees[machine] + shop_.last_tails[machine]);
    return {
        .cost = static_cast<Cost>(makespan), .move = static_cast<Move>(last), .reaches_goal = true};
  }

  /// Times are in mean durations, and whatever grows with the shop is squeezed into 0 to 1.
  HWY_INLINE void describe(const Floor<const Time>& floor, const Survey& survey, int job,
                           float* row) const {
    const float per_unit = 1 / shop_.unit;
    const auto units = [&](auto time) { return static_cast<float>(time) * per_unit; };
    const auto urgency = [&](auto end) {
      return 1 / (1 + 0.25F * units(survey.bound - static_cast<float>(end)));
    };
    const Stage* stage = &shop_.all[floor.stages[job]];
    const Time start = floor.starts[job];
    Time end = start + stage->duration;
    *row++ = units(stage->duration);
    *row++ = units(start - floor.frees[survey.machine]);
    *row++ = units(end - survey.first_end);
    *row++ = units(static_cast<float>(stage->rest) - survey.mean_rest);
    *row++ = static_cast<float>(stage->left) * survey.jobs_left / survey.operations_left;
    *row++ = urgency(start + stage->rest);
    *row++ = urgency(survey.machine_ends[survey.machine]);
    *row++ = survey.pressures[survey.machine];
    *row++ = urgency(survey.job_bound);
    *row++ = 1 / (1 + 0.1F * units(floor.loads[survey.machine]));
    *row++ = 1 / (1 + 0.25F * static_cast<float>(stage->left));
    // How soon it brings work to the machines that matter, and to those that are crowded already.
    const float* wanted = shop_.ahead_of(floor.stages[job] + 1) + shop_.machine_room;
    Floats feeds = all(0);
    Floats crowds = all(0);
    for (std::ptrdiff_t i = 0; i < shop_.machine_room; i += kLanes) {
      feeds = hn::MulAdd(load(wanted + i), load(&survey.machine_weights[i]), feeds);
      crowds = hn::MulAdd(load(wanted + i), load(&survey.pressures[i]), crowds);
    }
    *row++ =
        hn::ReduceSum(kFloats, feeds) * static_cast<float>(shop_.machines) / survey.machine_weight;
    *row++ = hn::ReduceSum(kFloats, crowds);
    for (int later = 0; later < 2 && (++stage)->left > 0; ++later) {
      const int machine = stage->machine;
      *row++ = units(stage->duration);
      *row++ = units(floor.frees[machine] - end);
      *row++ = urgency(survey.machine_ends[machine]);
      *row++ = survey.pressures[machine];
      if (later == 0) *row++ = units(survey.arrivals[machine] - static_cast<float>(end));
      end = std::max(end, floor.frees[machine]) + stage->duration;
    }
  }

  Stages shop_;
};

}  // namespace

Expander* new_expander(const Shop& shop) { return new ShopExpander(shop); }

}  // namespace crtr::jobshop::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crtr::jobshop {

HWY_EXPORT(new_expander);

std::unique_ptr<Expander> make_expander(const Shop& shop) {
  return std::unique_ptr<Expander>(HWY_DYNAMIC_DISPATCH(new_expander)(shop));
}

}  // namespace crtr::jobshop
#endif
