// The anytime search, against trying every order and against Dijkstra's search.
#include <numeric>

#include "crtr/solver.h"
#include "helpers.h"
#include "jobshop/shop.h"
#include "toll_grid.h"
#include "tsp/cities.h"

namespace crtr {
namespace {

Result solve_any_time(const Domain& domain, const Problem& problem, SolverChoices choices = {},
                      bool with_model = false) {
  choices.search = Algorithm::anytime;
  const Instance instance{.problem = problem};
  if (with_model)
    return Solver(domain, open_model(domain.name()), choices).solve({&instance, 1})[0];
  const HeuristicFactory plain = [&] { return domain.plain_heuristic(); };
  return Solver(domain, plain, choices).solve({&instance, 1})[0];
}

/// By the rules alone.
Cost cheapest_of_all_orders(const Domain& domain, const Problem& problem, const State& state,
                            std::map<State, Cost>& known) {
  if (domain.is_goal(problem, state)) return 0;
  if (const auto found = known.find(state); found != known.end()) return found->second;
  Cost least = kNoPlan;
  State child = state;
  for (int move = 0; move < domain.move_count(problem); ++move) {
    if (!domain.apply(problem, state, move, child)) continue;
    least = std::min(least, domain.move_cost(problem, state, move) +
                                cheapest_of_all_orders(domain, problem, child, known));
  }
  return known[state] = least;
}

/// Jobs of any length, which may come back to a machine or take no time, with heads and tails.
Problem odd_shop(int jobs, int most_operations, int scale, Rng& rng) {
  jobshop::Shop shop = jobshop::empty_shop(jobs, 3);
  shop.firsts = {0};
  for (int job = 0; job < jobs; ++job) {
    for (int left = rng.between(job == 0 ? 1 : 0, most_operations); left > 0; --left)
      shop.operations.push_back({rng.between(0, 2), rng.between(0, 9) * scale + rng.between(0, 1)});
    shop.firsts.push_back(static_cast<int>(shop.operations.size()));
  }
  for (auto* times : {&shop.job_heads, &shop.machine_heads, &shop.job_tails, &shop.machine_tails}) {
    for (jobshop::Time& time : *times) time = rng.chance(0.5) ? rng.between(0, 15) * scale : 0;
  }
  return jobshop::problem_of(shop);
}

/// Distances with no pattern: whole or real, with many ties, one-way, or with mates.
Problem odd_tour(int count, Rng& rng) {
  const bool is_symmetric = rng.chance(0.6);
  const int most = rng.chance(0.3) ? 2 : 1000;
  const double scale = rng.chance(0.3) ? 0.37 : 1;
  std::vector<Cost> distances(static_cast<std::size_t>(count) * count);
  for (int from = 0; from < count; ++from) {
    for (int to = 0; to < from; ++to) {
      distances[from * count + to] = distances[to * count + from] = scale * rng.between(0, most);
      if (!is_symmetric) distances[to * count + from] = scale * rng.between(0, most);
    }
  }
  std::vector<int> mates(count, tsp::kNoMate);
  for (int city = rng.between(0, 1); is_symmetric && city + 1 < count; city += 2) {
    if (rng.chance(0.3)) std::tie(mates[city], mates[city + 1]) = std::pair(city + 1, city);
  }
  return tsp::problem_of_matrix(count, distances, mates);
}

TEST(Anytime, FindsAndProvesTheBestScheduleOfSmallShops) {
  const auto domain = make_domain("jobshop");
  Rng rng(0);
  for (int trial = 0; trial < 150; ++trial) {
    // The largest durations are beyond what floats count exactly.
    const Problem shop = odd_shop(rng.between(1, 4), 3, trial % 3 == 0 ? 3'000'001 : 1, rng);
    std::map<State, Cost> known;
    const Result result = solve_any_time(*domain, shop, {}, trial % 2 == 0);
    ASSERT_EQ(result.cost, cheapest_of_all_orders(*domain, shop, shop.start, known)) << trial;
    EXPECT_TRUE(result.optimal) << trial;
  }
}

TEST(Anytime, CallsATourOptimalOnlyIfItIs) {
  const auto domain = make_domain("tsp");
  Rng rng(1);
  int proved = 0;
  int best = 0;
  constexpr int kTrials = 150;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Problem tour = odd_tour(1 + trial % 9, rng);
    std::map<State, Cost> known;
    const Cost cheapest = cheapest_of_all_orders(*domain, tour, tour.start, known);
    // So small a budget often ends the search before it has the best.
    for (const std::int64_t budget : {12, 100'000}) {
      const Result result = solve_any_time(*domain, tour, {.budget = budget}, trial % 2 == 0);
      ASSERT_EQ(result.status, Status::solved) << trial;
      const bool is_best = result.cost < cheapest + 1e-6;
      EXPECT_TRUE(is_best || !result.optimal) << trial;
      proved += budget > 12 && result.optimal ? 1 : 0;
      best += budget > 12 && is_best ? 1 : 0;
    }
  }
  EXPECT_EQ(best, kTrials);
  EXPECT_EQ(proved, kTrials);
}

TEST(Anytime, FindsTheCheapestWayWhereMovesCanBeUndoneAndCostNothing) {
  const TollGrid grid;
  for (const Problem& problem : generate_problems(grid, 30, 0)) {
    const Result result = solve_any_time(grid, problem);
    EXPECT_EQ(result.cost, grid.cheapest(problem));
    EXPECT_TRUE(result.optimal);
  }
}

/// Counts up to a number by twos or sixes, each at a cost of 1.
class Ascent final : public Domain {
 public:
  Ascent(int goal, Cost bound_per_unit) : goal_(goal), bound_per_unit_(bound_per_unit) {}

  std::string name() const override { return "ascent"; }
  Layout layout(const Problem& /*problem*/) const override { return {1, 2, 256}; }
  int move_count(const Problem& /*problem*/) const override { return 2; }
  bool apply(const Problem& /*problem*/, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    const int next = value(state) + 2 + 4 * move;
    child[0] = next % 256;
    child[1] = next / 256;
    return next <= goal_;
  }
  bool is_goal(const Problem& /*problem*/, StateView state) const override {
    return value(state) == goal_;
  }
  bool has_bound() const override { return true; }
  Cost bound(const Problem& /*problem*/, StateView state) const override {
    return bound_per_unit_ * (goal_ - value(state));
  }

 private:
  static int value(StateView state) { return state[0] + 256 * state[1]; }

  int goal_;
  Cost bound_per_unit_;
};

TEST(Anytime, SaysWhenThereIsNoPlanOrTheBoundIsFalse) {
  const Problem zero{.start = {0, 0}};
  EXPECT_EQ(solve_any_time(Ascent(21, 0), zero).status, Status::unsolvable);
  EXPECT_EQ(solve_any_time(Ascent(21, 0), zero, {.budget = 5}).status, Status::gave_up);
  const Result wrong = solve_any_time(Ascent(60, 1), zero);
  EXPECT_EQ(wrong.status, Status::invalid);
  EXPECT_TRUE(mentions(wrong.reason, "bound is too high"));
}

TEST(Anytime, IsTheDefaultWithABoundAndTakesALongPlanInItsFirstPass) {
  const Ascent ascent(30'000, 1.0 / 6);
  const Instance zero{.problem = {.start = {0, 0}}};
  const HeuristicFactory plain = [&] { return ascent.plain_heuristic(); };
  const Result result = Solver(ascent, plain).solve({&zero, 1})[0];
  EXPECT_EQ(std::tuple(result.cost, result.optimal, result.nodes), std::tuple(5000, true, 5000));
}

TEST(Anytime, MoreWorkNeverGivesADearerPlan) {
  for (const char* spec : {"jobshop:jobs=20,machines=15", "tsp:cities=350"}) {
    const auto domain = make_domain(spec);
    const Problem problem = generate_problem(*domain, 1, 0);
    for (const int threads : {1, 3}) {
      std::vector<Cost> costs;
      for (const std::int64_t budget : {1200, 4000, 12'000, 30'000, 30'000}) {
        const SolverChoices choices{.budget = budget, .seconds = 1000, .threads = threads};
        const Result result = solve_any_time(*domain, problem, choices, true);
        EXPECT_LE(result.nodes, budget);
        costs.push_back(result.cost);
      }
      EXPECT_TRUE(std::ranges::is_sorted(costs, std::greater())) << spec << ", " << threads;
      EXPECT_LT(costs.back(), costs.front());
      EXPECT_EQ(costs[3], costs[4]);
    }
  }
}

Plan any_plan(const Domain& domain, const Problem& problem, Rng& rng) {
  Plan plan;
  Successors children;
  for (State state = problem.start; !domain.is_goal(problem, state);) {
    children.clear();
    domain.expand(problem, state, children);
    const std::size_t child = rng.below(children.count());
    plan.push_back(children.moves[child]);
    state.assign(children.state(child).begin(), children.state(child).end());
  }
  return plan;
}

TEST(Parts, ACheaperPlanForOneGivesAPlanForTheWholeThatIsNoDearer) {
  Rng rng(2);
  int joined = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const bool is_shop = trial % 2 == 0;
    const auto domain = make_domain(is_shop ? "jobshop" : "tsp");
    const Problem whole = is_shop ? odd_shop(6, 6, 1, rng) : odd_tour(rng.between(1, 30), rng);
    const Plan plan = any_plan(*domain, whole, rng);
    const Cost before = plan_cost(*domain, whole, plan);
    const Part part = domain->part(whole, plan, 1 + rng.below(plan.size()), rng).value();
    const Result own = solve_any_time(*domain, part.problem, {.budget = 300});
    const PricedPlan after = part.splice(plan, own.plan).value();
    ASSERT_TRUE(solves(*domain, whole, after.plan)) << trial;
    EXPECT_NEAR(after.cost, plan_cost(*domain, whole, after.plan), 1e-6) << trial;
    EXPECT_LE(part.cost, before + 1e-6);
    if (is_shop)
      EXPECT_TRUE(own.cost <= after.cost && after.cost <= std::max(before, own.cost)) << trial;
    else
      EXPECT_NEAR(after.cost - before, own.cost - part.cost, 1e-6) << trial;

    // Another thread may have changed the plan meanwhile.
    const Part other = domain->part(whole, plan, 2, rng).value();
    const auto both = other.splice(after.plan, any_plan(*domain, other.problem, rng));
    if (!both) continue;
    ++joined;
    ASSERT_TRUE(solves(*domain, whole, both->plan)) << trial;
    EXPECT_NEAR(both->cost, plan_cost(*domain, whole, both->plan), 1e-6) << trial;
  }
  EXPECT_GT(joined, 50);
}

}  // namespace
}  // namespace crtr
