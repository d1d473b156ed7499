#include "crtr/search.h"

#include <thread>

#include "crtr/estimator.h"
#include "helpers.h"

namespace crtr {
namespace {

HeuristicFactory rating(const std::function<float(StateView)>& rate) {
  struct Rating final : Heuristic {
    std::function<float(StateView)> rate;
    void score(std::span<const Query> queries) override {
      for (const Query& query : queries) {
        const std::size_t size = query.problem->start.size();
        for (std::size_t i = 0; i < query.distances.size(); ++i)
          query.distances[i] = rate(query.states.subspan(i * size, size));
      }
    }
  };
  return [rate] {
    auto heuristic = std::make_unique<Rating>();
    heuristic->rate = rate;
    return heuristic;
  };
}

HeuristicFactory zero() {
  return rating([](StateView) { return 0.F; });
}

TEST(AStar, WithZeroHeuristicReturnsBreadthFirstLengths) {
  for (const char* spec : {"sokoban:size=7,boxes=2", "cube:walk=3", "npuzzle:size=3,walk=14",
                           "lightsout:size=3", "digitjumper"}) {
    const auto domain = make_domain(spec);
    for (int seed = 0; seed < 8; ++seed) {
      Rng rng(seed);
      const std::vector problems{domain->demonstrate(rng).problem};
      const int shortest = shortest_length(*domain, problems[0]);
      for (const int width : {1, 16, 1000}) {
        const SearchSettings settings{
            .algorithm = Algorithm::astar, .budget = 1000000, .width = width, .shorten = 0};
        EXPECT_EQ(std::ssize(solve(*domain, problems, zero(), settings, 1)[0].plan), shortest)
            << spec << " " << width;
      }
    }
  }
}

TEST(AStar, IsOptimalWithManhattanDistance) {
  const auto domain = make_domain("npuzzle:size=3,walk=16");
  const auto manhattan = rating([](StateView tiles) {
    int sum = 0;
    for (int cell = 0; cell < 9; ++cell) {
      if (tiles[cell] != 0)
        sum +=
            std::abs((tiles[cell] - 1) / 3 - cell / 3) + std::abs((tiles[cell] - 1) % 3 - cell % 3);
    }
    return static_cast<float>(sum);
  });
  for (int seed = 0; seed < 10; ++seed) {
    Rng rng(seed);
    const std::vector problems{domain->demonstrate(rng).problem};
    const Result result =
        solve(*domain, problems, manhattan,
              {.algorithm = Algorithm::astar, .weight = 1, .width = 1, .shorten = 0}, 1)[0];
    EXPECT_EQ(std::ssize(result.plan), shortest_length(*domain, problems[0]));
    EXPECT_LT(result.nodes, 1000);
  }
}

/// A 3x3 board of ones, whose cells are numbered 0 to 8, small enough to search by hand.
Result search_by_hand(std::vector<float> ratings, const SearchSettings& settings) {
  const auto domain = make_domain("digitjumper");
  return solve(*domain, std::vector{problem_of(*domain, "111111111")},
               rating([&](StateView state) { return ratings[state[0]]; }), settings, 1)[0];
}

auto counts(const Result& result) {
  return std::tuple(name_of(result.status), result.nodes, result.expanded, result.evaluated);
}

TEST(Counting, FollowsTheDefinitions) {
  const std::vector<float> along_the_top{9, 4, 3, 8, 7, 2, 9, 9, 0};
  // 0 gives 3 and 1; 1 gives 4 and 2; 2 gives 5; 5 gives the goal.
  EXPECT_EQ(counts(search_by_hand(along_the_top, {})), std::tuple("solved", 7, 4, 5));
  EXPECT_EQ(search_by_hand(along_the_top, {.budget = 7}).status, Status::solved);
  EXPECT_EQ(counts(search_by_hand(along_the_top, {.budget = 6})), std::tuple("gave_up", 6, 3, 5));
  EXPECT_EQ(counts(search_by_hand(along_the_top, {.top_k = 1})), std::tuple("solved", 5, 4, 5));
  EXPECT_EQ(counts(search_by_hand(along_the_top, {.algorithm = Algorithm::greedy})),
            std::tuple("solved", 5, 4, 5));
  // The beam holds 0; then 1 and 3; then 2 and 4; then 5 and 7.
  EXPECT_EQ(counts(search_by_hand(along_the_top, {.algorithm = Algorithm::beam, .width = 2})),
            std::tuple("solved", 8, 7, 7));
}

TEST(Greedy, PassesOverVisitedStatesOrStopsAtThem) {
  const std::vector<float> start_looks_best{0, 4, 3, 8, 7, 2, 9, 9, 0};
  EXPECT_EQ(search_by_hand(start_looks_best, {.algorithm = Algorithm::greedy}).status,
            Status::solved);
  EXPECT_EQ(counts(search_by_hand(start_looks_best, {.algorithm = Algorithm::greedy,
                                                     .greedy_rule = GreedyRule::stop})),
            std::tuple("gave_up", 2, 2, 5));
}

TEST(Search, ProvesUnsolvabilityOnlyIfItKeptEveryChild) {
  const auto domain = make_domain("sokoban");
  const std::vector blocked{problem_of(*domain, "########|#@$$ ..#|########")};
  EXPECT_EQ(solve(*domain, blocked, zero(), {})[0].status, Status::unsolvable);
  EXPECT_EQ(solve(*domain, blocked, zero(), {.top_k = 1})[0].status, Status::gave_up);
}

TEST(Search, EndsCleanlyAtItsLimits) {
  const auto cube = make_domain("cube");
  const std::vector problems = generate_problems(*cube, 1, 0);
  const Result capped = solve(*cube, problems, zero(), {.budget = 1000000, .memory_mb = 2})[0];
  EXPECT_TRUE(mentions(capped.reason, "memory"));
  EXPECT_LT(capped.nodes * 54, 2 << 20);
  EXPECT_TRUE(mentions(
      solve(*cube, problems, zero(), {.budget = 4000000000, .seconds = 0.01})[0].reason, "time"));
  EXPECT_EQ(solve(*cube, problems, rating([](StateView) { return NAN; }), {.budget = 500})[0].nodes,
            500);
  const auto failing = rating([](StateView) -> float { throw Error("broken"); });
  EXPECT_EQ(error_of([&] { solve(*cube, problems, failing, {}, 3); }), "broken");
}

TEST(Search, RunsOutOfTimeInTheMiddleOfARound) {
  const auto cube = make_domain("cube");
  // The fourth round scores states 1,195 to 11,205, and the time is up early in it.
  int scored = 0;
  const auto slow = rating([&](StateView /*state*/) {
    if (++scored == 2000) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return 0.F;
  });
  const SearchSettings settings{
      .algorithm = Algorithm::beam, .budget = 1000000, .width = 1000000, .seconds = 0.1};
  EXPECT_TRUE(
      mentions(solve(*cube, generate_problems(*cube, 1, 0), slow, settings, 1)[0].reason, "time"));
  EXPECT_LT(scored, 7000);
}

TEST(Search, ResultsDoNotDependOnThreadsOrNeighbours) {
  const auto domain = make_domain("sokoban:size=7,boxes=2");
  std::vector problems = generate_problems(*domain, 9, 0);
  problems.insert(problems.begin() + 2,
                  generate_problems(*make_domain("sokoban:size=9,boxes=2"), 1, 0)[0]);
  const Model model = perturbed_model(
      {.encoder = Encoder::conv, .input = {8, 8, 7}, .width = 16, .depth = 2}, "sokoban");
  for (const Algorithm algorithm :
       {Algorithm::bestfs, Algorithm::greedy, Algorithm::astar, Algorithm::beam}) {
    const auto heuristic = model_heuristic(
        *domain, model, algorithm == Algorithm::beam ? Precision::int8 : Precision::fp32);
    const SearchSettings settings{.algorithm = algorithm, .budget = 600};
    const std::vector together = solve(*domain, problems, heuristic, settings, 2);
    for (std::size_t i = 0; i < problems.size(); ++i) {
      const Result alone = solve(*domain, {&problems[i], 1}, heuristic, settings,
                                 1 + 2 * static_cast<int>(i % 2))[0];
      EXPECT_EQ(counts(alone), counts(together[i]));
      EXPECT_EQ(alone.plan, together[i].plan);
    }
  }
}

TEST(Shorten, RemovesLoopsAndBridgesDetours) {
  const auto cube = make_domain("cube");
  const Problem problem = problem_of(*cube, "R U");
  EXPECT_EQ(cube->format_plan(
                problem, shorten(*cube, problem, cube->parse_plan(problem, "U' F B B' F' R'"), 0)),
            "U' R'");
  EXPECT_EQ(shorten(*cube, problem, cube->parse_plan(problem, "D U' D' R R R"), 200).size(), 2U);
  for (const char* spec :
       {"npuzzle:size=3,walk=12", "lightsout:size=3", "digitjumper", "sokoban:size=7,boxes=2"}) {
    const auto domain = make_domain(spec);
    Rng rng(1);
    const auto [start, plan] = domain->demonstrate(rng);
    const Plan shorter = shorten(*domain, start, plan, 20000);
    EXPECT_TRUE(solves(*domain, start, shorter));
    EXPECT_EQ(std::ssize(shorter), shortest_length(*domain, start)) << spec;
  }
}

/// Gives every move of every state the cost listed for it.
HeuristicFactory move_costs(const std::vector<float>& costs) {
  struct Costs final : Heuristic {
    std::vector<float> costs;
    bool rates_moves() const override { return true; }
    void score(std::span<const Query> queries) override {
      for (const Query& query : queries) {
        for (std::size_t i = 0; i < query.distances.size(); ++i)
          query.distances[i] = costs[i % query.per_state];
      }
    }
  };
  return [costs] {
    auto heuristic = std::make_unique<Costs>();
    heuristic->costs = costs;
    return heuristic;
  };
}

TEST(RatedMoves, EqualCostsReturnBreadthFirstLengths) {
  const auto domain = make_domain("sokoban:size=7,boxes=2");
  const auto problems = generate_problems(*domain, 10, 0);
  for (const Algorithm algorithm : {Algorithm::bestfs, Algorithm::beam}) {
    const auto results =
        solve(*domain, problems, move_costs({1, 1, 1, 1}),
              {.algorithm = algorithm, .budget = 1000000, .width = 100000, .shorten = 0}, 2);
    for (std::size_t i = 0; i < problems.size(); ++i)
      EXPECT_EQ(std::ssize(results[i].plan), shortest_length(*domain, problems[i]));
  }
}

TEST(RatedMoves, OnlyTheChildrenThatAreKeptBecomeNodes) {
  const auto domain = make_domain("digitjumper");
  const std::vector problems{problem_of(*domain, "111111111")};
  // Up is cheapest, then right, then down.
  const auto costs = move_costs({0, 2, 9, 1});
  for (const SearchSettings& settings :
       {SearchSettings{.algorithm = Algorithm::greedy}, SearchSettings{.top_k = 1}}) {
    const Result result = solve(*domain, problems, costs, settings, 1)[0];
    EXPECT_EQ(domain->format_plan(problems[0], result.plan), "RRDD");
    EXPECT_EQ(result.nodes, 5);
    EXPECT_EQ(result.evaluated, 4);
  }
  const Result cut = solve(*domain, problems, costs, {.budget = 4}, 1)[0];
  EXPECT_EQ(cut.status, Status::gave_up);
  EXPECT_EQ(cut.nodes, 4);
}

TEST(RatedMoves, APolicysResultsDoNotDependOnThreads) {
  const auto domain = make_domain("cube:scramble=3");
  const Model model = perturbed_model({.encoder = Encoder::pairs,
                                       .head = Head::policy,
                                       .input = {1, 20, 24},
                                       .width = 16,
                                       .depth = 0,
                                       .outputs = 12,
                                       .pair_width = 4},
                                      "cube");
  const auto problems = generate_problems(*domain, 1, 0);
  const auto with = [&](int threads) {
    return solve(*domain, problems, model_heuristic(*domain, model, Precision::fp32),
                 {.algorithm = Algorithm::beam, .width = 1200, .shorten = 0}, threads)[0];
  };
  EXPECT_EQ(with(1).status, Status::solved);
  EXPECT_EQ(with(1).nodes, with(3).nodes);
  EXPECT_EQ(with(1).plan, with(3).plan);
}

}  // namespace
}  // namespace crtr
