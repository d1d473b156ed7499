#include "jobshop/expander.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "jobshop/outlook.h"
#include "search/anytime/knob.h"

namespace crtr::jobshop {
namespace {

constexpr Time kNever = 1 << 30;
constexpr float kFar = 1e29F;

/// An operation, or the place after a job's last.
struct Stage {
  int machine = 0;  ///< After the last it is a spare one, which is always free.
  Time duration = 0;
  Time rest = 0;  ///< From its start to the end of the schedule, at least.
  int left = 0;   ///< Operations, with this one.
};

/// A state is each job's stage, and then times: when each job can go on, when each machine is
/// free, and how much work each machine has left.
template <class Number>
struct Fields {
  Number *stages, *starts, *frees, *loads;
};

class ShopExpander final : public Expander {
 public:
  explicit ShopExpander(const Shop& shop)
      : jobs_(shop.jobs()),
        machines_(shop.machines()),
        stride_((machines_ + kMachinesAtOnce) / kMachinesAtOnce * kMachinesAtOnce),
        start_(2 * jobs_ + 2 * (machines_ + 1)),
        last_tails_(machines_, -kNever),
        least_tails_(stride_, kFar) {
    double total = 0;
    for (const Operation& operation : shop.operations) total += operation.duration;
    unit_ = static_cast<float>(std::max(1.0, total / std::max<double>(1, shop.operations.size())));
    lay_out_stages(shop);
    lay_out_what_is_ahead();
    Scratch scratch(*this);
    origin_ = 0;
    scale_ = 1;
    const Summary root = survey(fields(start_.data()), scratch);
    // Floats count exactly up to here, and beyond it a bound must leave room for their rounding.
    const Time latest = std::max(std::ranges::max(shop.job_heads), std::ranges::max(shop.machine_heads));
    const Time longest = std::max(std::ranges::max(shop.job_tails), std::ranges::max(shop.machine_tails));
    certainty_ = total + latest + longest < 0x1p24 ? 1 : 1 - 1e-6;
    static const float span = knob("SPAN", 16), spanr = knob("SPANR", 0);
    float mean_rest = 0;
    for (int m = 0; m < machines_; ++m) mean_rest += fields(start_.data()).loads[m];
    mean_rest /= machines_;
    const float reach = span * unit_ + spanr * mean_rest;
    origin_ = root.bound - reach;
    scale_ = 1 / reach;
  }

  State start() const override {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(start_.data());
    return {bytes, bytes + start_.size() * sizeof(Time)};
  }
  std::size_t key_bytes() const override { return jobs_ * sizeof(Time); }
  bool revisits() const override { return false; }
  Cost unit() const override { return unit_ * kUnitShare; }

  bool dominates(StateView state, StateView other) const override {
    const Time* own = fields(state).starts;
    const Time* others = fields(other).starts;
    int later = 0;
    for (int i = 0; i < jobs_ + machines_; ++i) later |= static_cast<int>(own[i] > others[i]);
    return later == 0;
  }

  void make_child(StateView state, Move job, std::span<std::uint8_t> child) const override {
    std::memcpy(child.data(), state.data(), state.size());
    const auto [stages, starts, frees, loads] = fields(reinterpret_cast<Time*>(child.data()));
    const Stage& stage = stages_[stages[job]++];
    const Time end = starts[job] + stage.duration;
    frees[stage.machine] = end;
    loads[stage.machine] -= stage.duration;
    starts[job] = std::max(end, frees[stages_[stages[job]].machine]);
    for (int other = 0; other < jobs_; ++other) {
      const Time free = stages_[stages[other]].machine == stage.machine ? end : 0;
      starts[other] = std::max(starts[other], free);
    }
  }

  void expand(StateView states, Branches& out) const override {
    thread_local Scratch scratch;
    scratch.fit(*this);
    for (; !states.empty(); states = states.subspan(start_.size() * sizeof(Time)))
      expand_one(fields(states), scratch, out);
  }

 private:
  static constexpr float kUnitShare = 0.1F;

  struct Scratch {
    Scratch() = default;
    explicit Scratch(const ShopExpander& shop) { fit(shop); }
    void fit(const ShopExpander& shop) {
      waiting.resize(shop.jobs_);
      queue.resize(shop.jobs_);
      for (auto* each : {&job_ends, &job_weights}) each->resize(shop.jobs_);
      for (auto* each : {&arrivals, &pressures, &machine_ends, &machine_weights})
        each->assign(shop.stride_, 0);
    }

    std::vector<Waiting> waiting;
    std::vector<int> queue;
    std::vector<float> job_ends, job_weights, arrivals, pressures, machine_ends, machine_weights;
  };

  struct Summary {
    int first_to_end = 0;
    Time first_end = kNever;
    int jobs_left = 0, operations_left = 0;
    float bound = 0, job_bound = 0;
    float job_weight = 0, machine_weight = 0;
    float mean_rest = 0;
  };

  template <class Number>
  Fields<Number> fields(Number* state) const {
    return {state, state + jobs_, state + 2 * jobs_, state + 2 * jobs_ + machines_ + 1};
  }
  Fields<const Time> fields(StateView state) const {
    return fields(reinterpret_cast<const Time*>(state.data()));
  }

  void lay_out_stages(const Shop& shop) {
    const auto [stages, starts, frees, loads] = fields(start_.data());
    stages_.resize(shop.operations.size() + jobs_);
    std::ranges::copy(shop.machine_heads, frees);
    for (int job = 0; job < jobs_; ++job) {
      const int first = shop.firsts[job];
      const int end = shop.firsts[job + 1];
      stages_[end + job] = {machines_, 0, first == end ? -kNever : shop.job_tails[job], 0};
      for (int i = end - 1; i >= first; --i) {
        const auto [machine, duration] = shop.operations[i];
        const Time tail = std::max(stages_[i + job + 1].rest, shop.machine_tails[machine]);
        stages_[i + job] = {machine, duration, duration + tail, end - i};
        loads[machine] += duration;
        last_tails_[machine] = shop.machine_tails[machine];
        least_tails_[machine] = std::min(least_tails_[machine], static_cast<float>(tail));
      }
      stages[job] = first + job;
      starts[job] = std::max(shop.job_heads[job], frees[stages_[first + job].machine]);
    }
  }

  void lay_out_what_is_ahead() {
    static const float horizon = knob("HORIZON", 2);
    ahead_.assign(stages_.size() * 2 * stride_, 0);
    for (std::size_t index = stages_.size(); index-- > 0;) {
      float* own = &ahead_[index * 2 * stride_];
      const Stage& stage = stages_[index];
      if (stage.left == 0) {
        std::fill_n(own, stride_, kFar);
        continue;
      }
      const auto duration = static_cast<float>(stage.duration);
      const float kept = std::exp(-duration / (horizon * unit_));
      const float* next = own + 2 * stride_;
      for (std::size_t i = 0; i < stride_; ++i) own[i] = next[i] + duration;
      for (std::size_t i = stride_; i < 2 * stride_; ++i) own[i] = next[i] * kept;
      own[stage.machine] = 0;
      own[stride_ + stage.machine] += duration / unit_;
    }
  }

  /// What a job or machine that ends at `end` adds to the smoothed bound.
  float weight_of(float end) const {
    const float above = std::max(0.F, (end - origin_) * scale_);
    const float square = above * above;
    return power_ == 2 ? square : power_ == 4 ? square * square : square * square * square * square;
  }
  float root_of(float sum) const {
    sum = std::sqrt(std::max(sum, 0.F));
    return power_ == 2 ? sum : power_ == 4 ? std::sqrt(sum) : std::sqrt(std::sqrt(sum));
  }
  float job_weight_of(float end, const Stage& stage) const {
    return weight_of(end + inflate_ * static_cast<float>(stage.left) * unit_);
  }
  float smoothed(float jobs, float machines) const {
    if (joint_ > 0) return root_of(jobs * joint_ + machines) / scale_;
    return (mix_ * root_of(jobs / jobs_) + (1 - mix_) * root_of(machines / machines_)) / scale_;
  }

  template <class Number>
  Summary survey(const Fields<Number>& state, Scratch& scratch) const {
    Summary all;
    std::uint64_t first = UINT64_MAX;
    for (int job = 0; job < jobs_; ++job) {
      const Stage& stage = stages_[state.stages[job]];
      const Time start = state.starts[job];
      const auto end = static_cast<float>(start + stage.rest);
      scratch.job_ends[job] = end;
      all.job_weight += scratch.job_weights[job] = job_weight_of(end, stage);
      all.job_bound = std::max(all.job_bound, end);
      if (stage.left == 0) continue;
      first = std::min(first, static_cast<std::uint64_t>(start + stage.duration) << 32 | job);
      all.operations_left += stage.left;
      all.mean_rest += static_cast<float>(stage.rest);
      scratch.waiting[all.jobs_left++] = {&ahead_[state.stages[job] * 2 * stride_],
                                          static_cast<float>(start)};
    }
    all.first_to_end = static_cast<int>(first & UINT32_MAX);
    all.first_end = static_cast<Time>(first >> 32);
    all.mean_rest /= static_cast<float>(all.jobs_left);
    const auto waiting = std::span(scratch.waiting).first(all.jobs_left);
    const float fade = 0.25F / unit_;
    const float now = static_cast<float>(all.first_end) - unit_ / 2;
    for (Waiting& job : waiting) job.nearness = std::clamp(1 - (job.start - now) * fade, 0.F, 1.F);
    look_ahead_(waiting, stride_, scratch.arrivals.data(), scratch.pressures.data());
    all.bound = all.job_bound;
    for (int machine = 0; machine < machines_; ++machine) {
      const float arrival = scratch.arrivals[machine];
      const float end =
          arrival >= kFar
              ? static_cast<float>(state.frees[machine] + last_tails_[machine])
              : std::max(arrival, static_cast<float>(state.frees[machine])) +
                    static_cast<float>(state.loads[machine]) + least_tails_[machine];
      scratch.machine_ends[machine] = end;
      all.machine_weight += scratch.machine_weights[machine] = weight_of(end);
      all.bound = std::max(all.bound, end);
    }
    return all;
  }

  void expand_one(const Fields<const Time>& state, Scratch& scratch, Branches& out) const {
    const Summary all = survey(state, scratch);
    const int machine = stages_[state.stages[all.first_to_end]].machine;
    int queued = 0;
    for (int job = 0; job < jobs_; ++job) {
      scratch.queue[queued] = job;
      queued += static_cast<int>(stages_[state.stages[job]].machine == machine);
    }
    const auto queue = std::span(scratch.queue).first(queued);
    const auto is_offered = [&](int job) {
      return state.starts[job] < all.first_end || job == all.first_to_end;
    };
    const bool has_choice = std::ranges::count_if(queue, is_offered) > 1;
    for (const int job : queue) {
      if (!is_offered(job)) continue;
      const std::span<float> row = out.add(branch_of(state, all, queue, job, scratch));
      if (has_choice && !row.empty()) describe(state, all, job, scratch, row.data());
    }
    out.end_state();
  }

  Branch branch_of(const Fields<const Time>& state, const Summary& all, std::span<const int> queue,
                   int job, const Scratch& scratch) const {
    const Stage& stage = stages_[state.stages[job]];
    const Stage& next = stages_[state.stages[job] + 1];
    const Time end = state.starts[job] + stage.duration;
    if (all.operations_left == 1) return last_branch(state, job);
    float bound = all.bound;
    float job_weight = all.job_weight;
    for (const int other : queue) {
      const Stage& own = other == job ? next : stages_[state.stages[other]];
      const Time start = std::max(end, other == job ? state.frees[next.machine] : state.starts[other]);
      const auto ends = static_cast<float>(start + own.rest);
      job_weight += job_weight_of(ends, own) - scratch.job_weights[other];
      bound = std::max(bound, ends);
    }
    const Time load = state.loads[stage.machine] - stage.duration;
    const float machine_end = static_cast<float>(end + load) + least_tails_[stage.machine];
    const float machine_weight =
        all.machine_weight + weight_of(machine_end) - scratch.machine_weights[stage.machine];
    return {.bound = certainty_ * std::max(bound, machine_end),
            .estimate = smoothed(job_weight, machine_weight),
            .move = static_cast<Move>(job)};
  }

  Branch last_branch(const Fields<const Time>& state, int last) const {
    Time makespan = 0;
    for (int job = 0; job < jobs_; ++job)
      makespan = std::max(makespan, state.starts[job] + stages_[state.stages[job]].rest);
    for (int machine = 0; machine < machines_; ++machine)
      makespan = std::max(makespan, state.frees[machine] + last_tails_[machine]);
    return {.cost = static_cast<Cost>(makespan), .move = static_cast<Move>(last), .reaches_goal = true};
  }

  void describe(const Fields<const Time>& state, const Summary& all, int job,
                const Scratch& scratch, float* row) const {
    const float per_unit = 1 / unit_;
    const auto units = [&](auto time) { return static_cast<float>(time) * per_unit; };
    const auto urgency = [&](float end) { return 1 / (1 + 0.25F * units(all.bound - end)); };
    const Stage* stage = &stages_[state.stages[job]];
    const Time start = state.starts[job];
    Time end = start + stage->duration;
    *row++ = units(stage->duration);
    *row++ = units(start - state.frees[stage->machine]);
    *row++ = units(end - all.first_end);
    *row++ = units(static_cast<float>(stage->rest) - all.mean_rest);
    *row++ = static_cast<float>(stage->left * all.jobs_left) / static_cast<float>(all.operations_left);
    *row++ = urgency(scratch.job_ends[job]);
    *row++ = urgency(scratch.machine_ends[stage->machine]);
    *row++ = scratch.pressures[stage->machine];
    *row++ = urgency(all.job_bound);
    *row++ = 1 / (1 + 0.1F * units(state.loads[stage->machine]));
    *row++ = 1 / (1 + 0.25F * static_cast<float>(stage->left));
    // How soon it brings work to the machines that matter, and that are about to run dry.
    const float* wanted = &ahead_[(state.stages[job] + 1) * 2 * stride_ + stride_];
    float feeds = 0;
    float crowds = 0;
    for (int machine = 0; machine < machines_; ++machine) {
      feeds += wanted[machine] * scratch.machine_weights[machine];
      crowds += wanted[machine] * scratch.pressures[machine];
    }
    *row++ = feeds * static_cast<float>(machines_) / (all.machine_weight + 1e-9F);
    *row++ = crowds;
    for (int later = 0; later < 2 && (++stage)->left > 0; ++later) {
      const int machine = stage->machine;
      *row++ = units(stage->duration);
      *row++ = units(state.frees[machine] - end);
      *row++ = urgency(scratch.machine_ends[machine]);
      *row++ = scratch.pressures[machine];
      if (later == 0) *row++ = units(std::max(scratch.arrivals[machine], static_cast<float>(state.frees[machine])) - static_cast<float>(end));
      end = std::max(end, state.frees[machine]) + stage->duration;
    }
  }

  int jobs_, machines_;
  std::size_t stride_;
  std::vector<Time> start_;
  std::vector<Stage> stages_;
  std::vector<Time> last_tails_;
  std::vector<float> least_tails_, ahead_;
  LookAhead look_ahead_ = best_look_ahead();
  float unit_ = 1, origin_ = 0, scale_ = 1;
  double certainty_ = 1;
  static inline const int power_ = knob("POWER", 4);
  static inline const float inflate_ = knob("INFLATE", 0), mix_ = knob("MIX", 0.5), joint_ = knob("JOINT", 0);
};

}  // namespace

std::unique_ptr<Expander> make_expander(const Shop& shop) {
  return std::make_unique<ShopExpander>(shop);
}

}  // namespace crtr::jobshop
