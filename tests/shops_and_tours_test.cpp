// The rules of job shops and tours, against trying every order.
#include <numeric>
#include <set>

#include "helpers.h"
#include "jobshop/shop.h"
#include "tsp/cities.h"

namespace crtr {
namespace {

/// Every plan that the rules allow from `state`. It checks the bound on the way.
std::map<Plan, Cost> all_plans(const Domain& domain, const Problem& problem, const State& state) {
  std::map<Plan, Cost> plans;
  if (domain.is_goal(problem, state)) plans[{}] = 0;
  State child = state;
  for (int move = 0; move < domain.move_count(problem); ++move) {
    if (!domain.apply(problem, state, move, child)) continue;
    for (const auto& [rest, cost] : all_plans(domain, problem, child)) {
      Plan plan = rest;
      plan.insert(plan.begin(), move);
      plans[plan] = domain.move_cost(problem, state, move) + cost;
    }
  }
  EXPECT_FALSE(plans.empty());
  for (const auto& [plan, cost] : plans) EXPECT_LE(domain.bound(problem, state), cost);
  return plans;
}

/// With heads and tails. Job 3 and machine 3 have no work, so theirs do not count.
jobshop::Shop shop_with_surroundings(Rng& rng) {
  jobshop::Shop shop = jobshop::empty_shop(4, 4);
  shop.firsts = {0, 3, 4, 6, 6};
  for (int i = 0; i < 6; ++i) shop.operations.push_back({rng.between(0, 2), rng.between(0, 9)});
  for (auto* times : {&shop.job_heads, &shop.machine_heads, &shop.job_tails, &shop.machine_tails})
    *times = {rng.between(0, 9), rng.between(0, 9), rng.between(0, 9), 1000};
  return shop;
}

Cost makespan_of(jobshop::Shop shop, const Plan& plan) {
  std::set<int> used;
  for (const Move job : plan) {
    const auto [machine, duration] = shop.operations[shop.firsts[job]++];
    const int start = std::max(shop.job_heads[job], shop.machine_heads[machine]);
    shop.job_heads[job] = shop.machine_heads[machine] = start + duration;
    used.insert(machine);
  }
  int last = 0;
  for (const Move job : plan) last = std::max(last, shop.job_heads[job] + shop.job_tails[job]);
  for (const int machine : used)
    last = std::max(last, shop.machine_heads[machine] + shop.machine_tails[machine]);
  return last;
}

TEST(JobShop, EveryOrderIsAPlanThatCostsItsMakespan) {
  const auto domain = make_domain("jobshop");
  Rng rng(0);
  for (int trial = 0; trial < 20; ++trial) {
    const jobshop::Shop shop = shop_with_surroundings(rng);
    const Problem problem = jobshop::problem_of(shop);
    std::map<Plan, Cost> expected;
    Plan order{0, 0, 0, 1, 2, 2};
    for (bool is_new = true; is_new; is_new = std::ranges::next_permutation(order).found)
      expected[order] = makespan_of(shop, order);
    EXPECT_EQ(all_plans(*domain, problem, problem.start), expected);
  }
}

TEST(JobShop, TheWorkLeftAtAStateHasThePlansOfThatState) {
  const auto domain = make_domain("jobshop");
  Rng rng(1);
  for (int trial = 0; trial < 20; ++trial) {
    Problem middle = jobshop::problem_of(shop_with_surroundings(rng));
    middle.start = end_of(*domain, middle, {1, 0, 2, 2});
    const Problem rest = jobshop::problem_of(jobshop::shop_of(middle));
    EXPECT_EQ(all_plans(*domain, rest, rest.start), all_plans(*domain, middle, middle.start));
  }
}

TEST(Tours, AreTheOrdersThatKeepMatesTogether) {
  constexpr int kCount = 6;
  const auto domain = make_domain("tsp");
  Rng rng(2);
  for (const std::vector<int>& mates :
       {std::vector<int>{}, {3, -1, -1, 0, -1, -1}, {5, 2, 1, 4, 3, 0}}) {
    std::vector<Cost> matrix(std::size_t{kCount} * kCount);
    for (int cell = 0; cell < kCount * kCount; ++cell) {
      matrix[cell] = rng.between(1, 99);
      if (!mates.empty()) matrix[cell % kCount * kCount + cell / kCount] = matrix[cell];
    }
    std::map<Plan, Cost> expected;
    Plan order{0, 1, 2, 3, 4, 5};
    for (bool is_new = true; is_new; is_new = std::ranges::next_permutation(order).found) {
      Cost length = 0;
      std::ptrdiff_t kept = 0;
      for (int i = 0; i < kCount; ++i) {
        const int next = order[(i + 1) % kCount];
        length += matrix[order[i] * kCount + next];
        kept += !mates.empty() && mates[order[i]] == next ? 2 : 0;
      }
      if (kept == std::ssize(mates) - std::ranges::count(mates, -1)) expected[order] = length;
    }
    const Problem problem = tsp::problem_of_matrix(kCount, matrix, mates);
    EXPECT_EQ(tsp::Cities(problem).is_symmetric(), !mates.empty());
    EXPECT_EQ(all_plans(*domain, problem, problem.start), expected);
  }
}

TEST(ShopsAndTours, TheSpecAndSeedDecideInstancesThatReadBack) {
  for (const char* spec : {"jobshop", "jobshop:jobs=3,machines=2-4", "tsp", "tsp:cities=7"}) {
    const auto domain = make_domain(spec);
    const std::vector<Problem> problems = generate_problems(*domain, 20, 5);
    EXPECT_EQ(problems, generate_problems(*make_domain(domain->spec()), 20, 5));
    EXPECT_NE(problems, generate_problems(*domain, 20, 5, Stream::training));
    for (const Problem& problem : problems)
      EXPECT_EQ(problem_of(*domain, domain->format(problem, problem.start)), problem);
  }
  EXPECT_TRUE(mentions(error_of([] { make_domain("tsp:cities=9-3"); }), "a range such as"));
}

}  // namespace
}  // namespace crtr
