// The job shop: move j places job j's next operation as early as the job and its machine allow.
#include <algorithm>

#include "core/fail.h"
#include "crtr/domain.h"
#include "domain/entries.h"
#include "domain/parameters.h"
#include "jobshop/expander.h"
#include "jobshop/gantt.h"
#include "jobshop/packed_shop.h"
#include "jobshop/part.h"
#include "jobshop/random_shops.h"
#include "jobshop/schedules.h"
#include "jobshop/shop_files.h"
#include "text/strings.h"

namespace crtr {
namespace jobshop {
namespace {

class JobShop final : public Domain {
 public:
  explicit JobShop(Parameters& parameters)
      : jobs_(parameters.range("jobs", 1, kMostJobs).value_or(Range{10, 30})),
        machines_(parameters.range("machines", 1, kMostMachines).value_or(Range{10, 20})),
        form_(parse_choice<Form>("format", parameters.text("format").value_or("auto"))) {
    if (jobs_.high * machines_.high > kMostOperations) {
      fail("{} jobs on {} machines are over the limit of {} operations", jobs_.high, machines_.high,
           kMostOperations);
    }
  }

  std::string name() const override { return "jobshop"; }
  std::string spec() const override {
    return fmt::format("jobshop:jobs={},machines={}", jobs_.text(), machines_.text());
  }

  bool has_features() const override { return true; }
  Layout layout(const Problem& /*problem*/) const override { return Layout::moves(kFeatures); }
  std::unique_ptr<Expander> expander(const Problem& problem) const override {
    return make_expander(shop_of(problem));
  }
  std::optional<Part> part(const Problem& problem, const Plan& plan, std::size_t size,
                           Rng& rng) const override {
    return part_of_schedule(shop_of(problem), plan, size, rng);
  }

  int move_count(const Problem& problem) const override { return problem.rows; }

  bool apply(const Problem& problem, StateView state, Move job,
             std::span<std::uint8_t> child) const override {
    const PackedShop shop(problem);
    const int next = value_at(state, PackedShop::next_operation(job));
    if (next == shop.end_of_job(job)) return false;
    const auto [machine, end, makespan] = place(shop, state, job);
    std::ranges::copy(state, child.begin());
    set_item(child.data(), PackedShop::kLeft, value_at(state, PackedShop::kLeft) - 1);
    set_item(child.data(), PackedShop::next_operation(job), next + 1);
    set_item(child.data(), shop.makespan(), makespan);
    set_item(child.data(), shop.job_free(job), end);
    set_item(child.data(), shop.machine_free(machine), end);
    return true;
  }

  bool is_goal(const Problem& /*problem*/, StateView state) const override {
    return value_at(state, PackedShop::kLeft) == 0;
  }

  bool has_move_costs() const override { return true; }
  Cost move_cost(const Problem& problem, StateView state, Move job) const override {
    const bool is_last = value_at(state, PackedShop::kLeft) == 1;
    return is_last ? place(PackedShop(problem), state, job).makespan : 0;
  }

  bool has_bound() const override { return true; }
  /// No job or machine ends before it has done all of its own work.
  Cost bound(const Problem& problem, StateView state) const override {
    if (is_goal(problem, state)) return 0;
    const PackedShop shop(problem);
    Time least = value_at(state, shop.makespan());
    std::vector<Time> loads(problem.cols);
    for (int job = 0; job < problem.rows; ++job) {
      Time end = value_at(state, shop.job_free(job));
      for (int i = value_at(state, PackedShop::next_operation(job)); i < shop.end_of_job(job);
           ++i) {
        const auto [machine, duration] = shop.operation(i);
        const Time free = value_at(state, shop.machine_free(machine));
        end = std::max(end, free) + duration;
        loads[machine] += duration;
        least = std::max(
            {least, end + shop.job_tail(job), free + loads[machine] + shop.machine_tail(machine)});
      }
    }
    return least;
  }

  std::size_t resource_bytes(const Problem& problem) const override {
    const PackedShop shop(problem);
    return sizeof(Time) * (shop.places() - shop.makespan());
  }
  bool dominates(const Problem& problem, StateView state, StateView other) const override {
    const PackedShop shop(problem);
    for (int time = shop.makespan(); time < shop.places(); ++time) {
      if (value_at(state, time) > value_at(other, time)) return false;
    }
    return true;
  }

  Problem generate(Rng& rng) const override {
    const int jobs = rng.between(jobs_.low, jobs_.high);
    return problem_of(random_shop(jobs, rng.between(machines_.low, machines_.high), rng));
  }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    read_shops(lines, form_, on_instance);
  }
  bool takes_file(const std::filesystem::path& file) const override {
    return !is_beside_instances(file);
  }
  State parse_goal(const Problem& /*problem*/, std::string_view /*text*/) const override {
    fail("a schedule has no goal but to place every operation");
  }
  std::string format(const Problem& problem, StateView state) const override {
    Problem rest = problem;
    rest.start.assign(state.begin(), state.end());
    return format_shop(shop_of(rest));
  }
  std::string draw(const Problem& problem, StateView /*state*/) const override {
    return fmt::format("{} on {}", counted(problem.rows, "job"), counted(problem.cols, "machine"));
  }
  std::string draw_plan(const Problem& problem, const Plan& plan) const override {
    return draw_gantt_chart(shop_of(problem), plan);
  }

  Plan parse_plan(const Problem& problem, std::string_view text) const override {
    return parse_schedule(shop_of(problem), text);
  }
  Verdict judge(const Problem& problem, std::string_view text) const override {
    const Plan plan = parse_plan(problem, text);
    Verdict verdict = check_schedule(shop_of(problem), plan, text);
    if (verdict.fault.empty()) verdict.cost = plan_cost(*this, problem, plan);
    return verdict;
  }

 private:
  struct Placed {
    int machine;
    Time end, makespan;
  };

  static Placed place(const PackedShop& shop, StateView state, int job) {
    const auto [machine, duration] =
        shop.operation(value_at(state, PackedShop::next_operation(job)));
    const Time end = duration + std::max(value_at(state, shop.job_free(job)),
                                         value_at(state, shop.machine_free(machine)));
    const Time tail = std::max(shop.job_tail(job), shop.machine_tail(machine));
    return {machine, end, std::max(value_at(state, shop.makespan()), end + tail)};
  }

  Range jobs_, machines_;
  Form form_;
};

}  // namespace
}  // namespace jobshop

std::shared_ptr<const Domain> make_jobshop(Parameters& parameters) {
  return std::make_shared<jobshop::JobShop>(parameters);
}

}  // namespace crtr
