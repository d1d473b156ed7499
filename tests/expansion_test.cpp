// Costs, other goals, and domains that list their own children.
#include <atomic>

#include "crtr/evaluate.h"
#include "helpers.h"
#include "search/blind.h"
#include "toll_grid.h"
#include "train/episodes.h"

namespace crtr {
namespace {

TEST(Costs, AStarWithZeroHeuristicMatchesDijkstra) {
  const TollGrid grid;
  const std::vector problems = generate_problems(grid, 30, 0);
  for (const int width : {1, 16}) {
    const std::vector results = solve(
        grid, problems, make_blind, {.algorithm = Algorithm::astar, .width = width, .shorten = 0});
    for (std::size_t i = 0; i < problems.size(); ++i) {
      EXPECT_EQ(results[i].cost, grid.cheapest(problems[i]));
      EXPECT_EQ(results[i].cost, plan_cost(grid, problems[i], results[i].plan));
    }
  }
}

TEST(Costs, AGoalThatWasFoundIsNotLostToTheBudget) {
  const TollGrid grid;
  Problem problem{8, 8, State(64, 1), {55}};
  problem.context[63] = 9;
  const auto within = [&](std::int64_t budget) {
    return solve(grid, {&problem, 1}, make_blind,
                 {.algorithm = Algorithm::astar, .budget = budget, .shorten = 0})[0];
  };
  EXPECT_EQ(within(4).cost, 27U);
  EXPECT_EQ(within(100).cost, 1U + 3 + 9);
}

TEST(Costs, GreedySearchCountsTheMoveItMakes) {
  const TollGrid grid;
  Problem problem{8, 8, State(64, 9), {54}};
  problem.context[55] = 0;
  EXPECT_EQ(solve(grid, {&problem, 1}, make_blind, {.algorithm = Algorithm::greedy})[0].plan,
            (Plan{3, 1}));
}

TEST(Costs, TheShortenerFindsTheCheapestWay) {
  const TollGrid grid;
  for (int seed = 0; seed < 10; ++seed) {
    Rng rng(seed);
    const auto [problem, plan] = grid.demonstrate(rng);
    ASSERT_GT(plan_cost(grid, problem, plan), grid.cheapest(problem));
    EXPECT_EQ(plan_cost(grid, problem, shorten(grid, problem, plan, 100)), grid.cheapest(problem));
  }
}

TEST(Costs, CalibrationCountsThem) {
  const TollGrid grid;
  Estimator estimator(perturbed_model({.input = {1, 1, TollGrid::kCells}, .width = 8}));
  // A plan has 14 moves, and half of one costs 63 on average.
  EXPECT_GT(calibrate(estimator, grid, 0).moves.back(), 40);
}

TEST(Costs, ValueIterationLooksPastADearLastMove) {
  const TollGrid grid;
  Problem problem{8, 8, State(64, 1), {55}};
  problem.context[63] = 9;
  const std::vector<Demonstration> given{{problem, {1}}};
  Rng rng(0);
  Observations children{grid.layout(problem)};
  std::vector<Cost> costs;
  EXPECT_EQ(generated_episodes(grid, {.given_share = 1}, given)
                ->draw(0, rng)
                ->look_ahead(0, children, costs),
            27);
  EXPECT_EQ(children.cells, (std::vector<Cell>{47, 54}));
  EXPECT_EQ(costs, (std::vector<Cost>{1, 1}));
}

/// Counts to 200. Of 20,000 moves, the ten that add 1 to 10 have numbers that depend on the state.
class Counter final : public Domain {
 public:
  mutable std::atomic<int> applied = 0;

  std::string name() const override { return "counter"; }
  int move_count(const Problem& /*problem*/) const override { return 20000; }
  bool apply(const Problem& /*problem*/, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    ++applied;
    child[0] = state[0] + move % 10 + 1;
    return move / 10 == 7 * state[0];
  }
  void expand(const Problem& /*problem*/, StateView state, Successors& out) const override {
    for (int step = 0; step < 10; ++step) out.add(70 * state[0] + step, state)[0] += step + 1;
  }
  bool is_goal(const Problem& /*problem*/, StateView state) const override {
    return state[0] == 200;
  }
  Layout layout(const Problem& /*problem*/) const override { return {1, 1, 256}; }
  void encode(const Problem& /*problem*/, StateView state, std::span<Cell> cells) const override {
    cells[0] = state[0];
  }
  void encode_goal(const Problem& /*problem*/, std::span<Cell> cells) const override {
    cells[0] = 200;
  }
  Demonstration demonstrate(Rng& /*rng*/) const override { return {{1, 1, {}, {199}}, {70 * 199}}; }
};

TEST(Expand, ADomainWithManyMovesIsNeverAskedAboutEach) {
  const Counter counter;
  const Problem problem{1, 1, {}, {0}};
  EXPECT_EQ(breadth_first(counter, problem).plan.size(), 20U);
  EXPECT_EQ(counter.applied, 0);
  for (const Algorithm algorithm : {Algorithm::bestfs, Algorithm::astar, Algorithm::beam}) {
    counter.applied = 0;
    const Result result =
        solve(counter, {&problem, 1}, make_blind, {.algorithm = algorithm, .shorten = 50})[0];
    EXPECT_EQ(result.plan.size(), 20U);
    // Only whole plans are replayed, a few times.
    EXPECT_LE(counter.applied, 5 * 20);
  }
}

TEST(WithGoal, AnEightPuzzleSearchEndsAtTheGivenBoard) {
  const auto puzzle = make_domain("npuzzle");
  // The usual goal is out of reach from here.
  const Problem problem = problem_of(*puzzle, "2 8 3 1 6 4 7 0 5");
  const State spiral = puzzle->parse_goal(problem, "1 2 3 8 0 4 7 6 5");
  const auto aimed = with_goal(puzzle, spiral);
  const Result result = solve(*aimed, {&problem, 1}, make_blind, {})[0];
  EXPECT_EQ(puzzle->format_plan(problem, result.plan), "UULDR");
  EXPECT_EQ(end_of(*puzzle, problem, result.plan), spiral);
}

TEST(WithGoal, AnotherEncodingKeepsTheGoal) {
  const auto cube = make_domain("cube");
  const Problem pattern = problem_of(*cube, "R U");
  const auto other = with_goal(cube, pattern.start)->encoding_as({1, 20, 24});
  std::vector<Cell> goal(20);
  std::vector<Cell> cells(20);
  other->encode_goal(pattern, goal);
  make_domain("cube:cells=pieces")->encode(pattern, pattern.start, cells);
  EXPECT_EQ(goal, cells);
  EXPECT_TRUE(other->is_goal(pattern, pattern.start));
}

}  // namespace
}  // namespace crtr
