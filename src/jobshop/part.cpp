#include "jobshop/part.h"

#include <algorithm>
#include <numeric>

namespace crtr::jobshop {
namespace {

/// The operation that each move of a plan places.
std::vector<int> operations_of(const Shop& shop, const Plan& plan) {
  std::vector<int> next = shop.firsts;
  std::vector<int> operations;
  operations.reserve(plan.size());
  for (const Move job : plan) operations.push_back(next[job]++);
  return operations;
}

/// For each move, how long its job and its machine are taken before it, or with `backwards` after.
struct Margin {
  Time job = 0, machine = 0;

  Time both() const { return std::max(job, machine); }
};

std::vector<Margin> margins_of(const Shop& shop, const Plan& plan, std::span<const int> operations,
                               bool backwards) {
  std::vector<Time> jobs = backwards ? shop.job_tails : shop.job_heads;
  std::vector<Time> machines = backwards ? shop.machine_tails : shop.machine_heads;
  std::vector<Margin> margins(plan.size());
  for (std::size_t count = 0; count < plan.size(); ++count) {
    const std::size_t move = backwards ? plan.size() - 1 - count : count;
    const auto [machine, duration] = shop.operations[operations[move]];
    margins[move] = {jobs[plan[move]], machines[machine]};
    jobs[plan[move]] = machines[machine] = margins[move].both() + duration;
  }
  return margins;
}

/// Which operations of a shop a part has.
struct Window {
  Shop shop;
  std::vector<int> ends;  ///< Of each of the part's jobs, among the shop's operations.
  bool backwards = false;

  std::optional<PricedPlan> splice(const Plan& whole, const Plan& own) const;
  std::optional<PricedPlan> in_order(std::span<const int> order, std::span<const Move> jobs) const;
};

/// On each machine, the part's operations take each other's places.
std::optional<PricedPlan> Window::splice(const Plan& whole, const Plan& own) const {
  std::vector<int> order = operations_of(shop, whole);
  std::vector<Move> jobs(order.size());
  for (std::size_t move = 0; move < order.size(); ++move) jobs[order[move]] = whole[move];
  // Lists of the part's operations by machine, built from the last to the first.
  constexpr int kOutside = -2;
  std::vector<int> after(order.size(), kOutside);
  std::vector<int> next(shop.machines(), -1);
  std::vector<int> left = ends;
  for (std::size_t count = 0; count < own.size(); ++count) {
    const int operation = --left[own[backwards ? count : own.size() - 1 - count]];
    after[operation] = std::exchange(next[shop.operations[operation].machine], operation);
  }
  for (int& operation : order) {
    if (after[operation] == kOutside) continue;
    int& first = next[shop.operations[operation].machine];
    operation = std::exchange(first, after[first]);
  }
  return in_order(order, jobs);
}

/// A plan in which each machine takes its operations as `order` has them, unless they are in a
/// deadlock.
std::optional<PricedPlan> Window::in_order(std::span<const int> order,
                                           std::span<const Move> jobs) const {
  std::vector<int> after(order.size());
  std::vector<int> next(shop.machines(), -1);
  for (auto operation = order.rbegin(); operation != order.rend(); ++operation)
    after[*operation] = std::exchange(next[shop.operations[*operation].machine], *operation);
  std::vector<int> due = shop.firsts;
  std::vector<Time> job_ends = shop.job_heads;
  std::vector<Time> machine_ends = shop.machine_heads;
  std::vector<int> woken(shop.machines());
  std::iota(woken.begin(), woken.end(), 0);
  PricedPlan result;
  result.plan.reserve(order.size());
  Time makespan = shop.floor;
  while (!woken.empty()) {
    const int machine = woken.back();
    woken.pop_back();
    for (int& first = next[machine]; first >= 0 && due[jobs[first]] == first;
         first = after[first]) {
      const Move job = jobs[first];
      const Time end =
          std::max(job_ends[job], machine_ends[machine]) + shop.operations[first].duration;
      job_ends[job] = machine_ends[machine] = end;
      makespan =
          std::max(makespan, end + std::max(shop.job_tails[job], shop.machine_tails[machine]));
      result.plan.push_back(job);
      if (++due[job] < shop.firsts[job + 1]) woken.push_back(shop.operations[due[job]].machine);
    }
  }
  result.cost = makespan;
  return result.plan.size() == order.size() ? std::optional(std::move(result)) : std::nullopt;
}

void turn_round(Shop& shop) {
  for (int job = 0; job < shop.jobs(); ++job) {
    std::reverse(shop.operations.begin() + shop.firsts[job],
                 shop.operations.begin() + shop.firsts[job + 1]);
  }
  shop.job_heads.swap(shop.job_tails);
  shop.machine_heads.swap(shop.machine_tails);
}

}  // namespace

Part part_of_schedule(Shop shop, const Plan& plan, std::size_t size, Rng& rng) {
  const std::vector<int> operations = operations_of(shop, plan);
  const std::vector<Margin> heads = margins_of(shop, plan, operations, false);
  const std::vector<Margin> tails = margins_of(shop, plan, operations, true);
  const auto count = static_cast<std::int64_t>(plan.size());
  const std::int64_t length = std::clamp<std::int64_t>(static_cast<std::int64_t>(size), 1, count);

  // Any blend of the earliest and the latest times keeps each operation after those it waits for.
  std::vector<int> moves(count);
  std::iota(moves.begin(), moves.end(), 0);
  std::vector<std::int64_t> times(count);
  const auto put_first = [&](std::int64_t from, std::int64_t to) {
    constexpr int kSteps = 8;
    const std::int64_t early = rng.between(0, kSteps);
    for (const int move : std::span(moves).subspan(from))
      times[move] =
          (early * heads[move].both() - (kSteps - early) * tails[move].both()) * count + move;
    std::ranges::nth_element(moves.begin() + from, moves.begin() + to, moves.end(), {},
                             [&](int move) { return times[move]; });
  };
  // It may overhang either end, so that those are taken as often as the middle.
  const std::int64_t first = std::clamp<std::int64_t>(
      static_cast<std::int64_t>(rng.below(count - length / 2 + 1)) - length / 4, 0, count - length);
  put_first(0, first);
  put_first(first, first + length);
  const auto taken = std::span(moves).subspan(first, length);

  std::ranges::sort(taken, {}, [&](int move) { return operations[move]; });
  auto window = std::make_shared<Window>();
  Shop own{.machine_heads = std::vector(shop.machines(), std::numeric_limits<Time>::max())};
  own.machine_tails = own.machine_heads;
  own.firsts.clear();
  Time makespan = 0;
  for (const int move : taken) {
    const Operation& operation = shop.operations[operations[move]];
    if (own.operations.empty() || window->ends.back() <= shop.firsts[plan[move]]) {
      own.firsts.push_back(static_cast<int>(own.operations.size()));
      own.job_heads.push_back(heads[move].job);
      own.job_tails.emplace_back();
      window->ends.emplace_back();
    }
    own.operations.push_back(operation);
    own.job_tails.back() = tails[move].job;
    window->ends.back() = operations[move] + 1;
    Time& head = own.machine_heads[operation.machine];
    Time& tail = own.machine_tails[operation.machine];
    head = std::min(head, heads[move].machine);
    tail = std::min(tail, tails[move].machine);
    makespan = std::max(makespan, heads[move].both() + operation.duration + tails[move].both());
  }
  own.firsts.push_back(static_cast<int>(own.operations.size()));
  for (auto* margins : {&own.machine_heads, &own.machine_tails})
    std::ranges::replace(*margins, std::numeric_limits<Time>::max(), 0);
  window->backwards = length == count || rng.chance(0.5);
  if (window->backwards) turn_round(own);
  window->shop = std::move(shop);
  return {problem_of(own), static_cast<Cost>(makespan),
          [window](const Plan& whole, const Plan& found) { return window->splice(whole, found); }};
}

}  // namespace crtr::jobshop
