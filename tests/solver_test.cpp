#include "crtr/solver.h"

#include <atomic>

#include "crtr/evaluate.h"
#include "helpers.h"
#include "search/blind.h"

namespace crtr {
namespace {

const char* const kBoards =
    "1 1 3 4 5 6 7 8 0\n1 2 3 4 5 6 7 0 8\n2 1 3 4 5 6 7 8 0\n1 2 3 4 5 6 7 8 0\n";

TEST(Solver, AnswersWhatNeedsNoModelEvenIfThatFailsToOpen) {
  const auto puzzle = make_domain("npuzzle");
  std::vector instances = parse(*puzzle, kBoards);
  int opened = 0;
  Solver solver(*puzzle, [&](const Problem& /*example*/) -> Model {
    ++opened;
    throw Error("absent");
  });
  std::vector<std::pair<std::size_t, Status>> seen;
  const auto solve_all = [&] {
    solver.solve(instances, [&](std::size_t index, const Result& result) {
      seen.emplace_back(index, result.status);
    });
  };
  EXPECT_EQ(error_of(solve_all), "absent");
  EXPECT_EQ(seen,
            (decltype(seen){{0, Status::invalid}, {2, Status::unsolvable}, {3, Status::solved}}));
  EXPECT_EQ(error_of(solve_all), "absent");
  instances.erase(instances.begin() + 1);
  EXPECT_EQ(error_of(solve_all), "no error");
  EXPECT_EQ(opened, 1);
}

TEST(Solver, ChoicesGoOnTopOfTheModelsSettings) {
  const SearchSettings stored{.algorithm = Algorithm::beam, .budget = 77, .top_k = 3, .width = 5};
  const SearchSettings kept = SolverChoices{.width = 9}.settings_over(stored);
  EXPECT_EQ(std::tuple(kept.algorithm, kept.budget, kept.top_k, kept.width),
            std::tuple(Algorithm::beam, 77, 3, 9));
  const SearchSettings anew = SolverChoices{.search = Algorithm::bestfs}.settings_over(stored);
  EXPECT_EQ(std::tuple(anew.budget, anew.top_k, anew.width), std::tuple(6000, 0, 0));
  EXPECT_GT(SolverChoices{.seconds = 1}.settings_over(stored).budget, 1'000'000'000);
  EXPECT_EQ(SolverChoices{}.precision_over(Precision::int8), Precision::int8);
  EXPECT_EQ(SolverChoices{.device = Device::torch_cpu}.precision_over(Precision::int8),
            Precision::fp32);
}

TEST(Solver, StopsWhenAskedOnAnyNumberOfThreads) {
  const auto cube = make_domain("cube");
  const std::vector instances = parse(*cube, "R\nR U F D L B R U F D L B R U F D L B\nR\n");
  for (const int threads : {1, 3}) {
    std::atomic<int> reported = 0;
    Solver solver(
        *cube, HeuristicFactory(make_blind),
        {.budget = 1'000'000'000, .threads = threads, .should_stop = [&] { return reported > 0; }});
    EXPECT_FALSE(solver.solve(
        instances, [&](std::size_t /*index*/, const Result& /*result*/) { ++reported; }));
    EXPECT_EQ(reported, 1);
  }
}

TEST(Solver, ReachesAGoalThatItsModelWasNotTrainedOn) {
  for (const char* name : {"cube", "npuzzle", "lightsout", "digitjumper"}) {
    const auto domain = make_domain(name);
    const Instance instance{.problem = generate_problem(*domain, 0, 1)};
    Rng rng(2);
    State goal = instance.problem.start;
    for (int step = 0; step < 201; ++step) {
      Successors children;
      domain->expand(instance.problem, goal, children);
      std::ranges::copy(children.state(rng.below(children.count())), goal.begin());
    }
    Solver solver(*domain, open_model(name),
                  {.goal = [&](const Problem& /*problem*/) { return goal; }});
    const Result result = solver.solve({&instance, 1})[0];
    EXPECT_EQ(result.status, Status::solved) << name;
    EXPECT_EQ(end_of(*domain, instance.problem, result.plan), goal) << name;
    EXPECT_EQ(result.cost, result.plan.size());
  }
}

TEST(Figures, AreSharesOfAllResultsAndMeansOfThePlans) {
  const std::vector<Result> results{
      {.status = Status::solved, .plan = {1, 2}, .nodes = 15, .cost = 7},
      {.status = Status::gave_up, .nodes = 100},
      {.status = Status::solved, .plan = {1}, .nodes = 5, .cost = 1}};
  Figures figures(100);
  for (const Result& result : results) figures.add(result);
  const std::map<std::int64_t, double> shares{
      {10, 1. / 3}, {20, 2. / 3}, {50, 2. / 3}, {75, 2. / 3}, {100, 2. / 3}};
  EXPECT_EQ(figures.solved(), shares);
  EXPECT_EQ(std::tuple(figures.mean_length(), figures.mean_cost(), figures.mean_nodes()),
            std::tuple(1.5, 4, 40));
}

}  // namespace
}  // namespace crtr
