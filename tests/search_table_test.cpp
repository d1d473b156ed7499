// A new search needs only its own code and a line of the table.
#include "crtr/solver.h"
#include "helpers.h"
#include "model/model_file.h"
#include "search/blind.h"
#include "search/table.h"

namespace crtr {
namespace {

void walk_at_random(Attempt& attempt, Heuristic& /*heuristic*/, const Score& /*score*/) {
  Result walk{.status = Status::solved};
  State state = attempt.problem().start;
  for (Rng rng(0); !attempt.rules().is_goal(attempt.problem(), state); ++walk.nodes) {
    Successors children;
    attempt.rules().expand(attempt.problem(), state, children);
    const std::size_t child = rng.below(children.count());
    walk.plan.push_back(children.moves[child]);
    std::ranges::copy(children.state(child), state.begin());
  }
  attempt.add(walk);
}

class WithAToySearch : public testing::Test {
 protected:
  void SetUp() override { search_table().push_back({"walk", walk_at_random}); }
  void TearDown() override { search_table().pop_back(); }
};

TEST_F(WithAToySearch, ItIsChosenByNameStoredInAModelAndImprovedOn) {
  const auto domain = make_domain("lightsout:size=3");
  const std::vector<Instance> board{{.problem = problem_of(*domain, "111|101|111")}};
  Model model = perturbed_model({.input = domain->layout(board[0].problem), .width = 8, .depth = 2},
                                domain->spec());
  model.search = SearchSettings::defaults_for(parse_choice<Algorithm>("search", "walk"));
  model = parse_model(format_model(model));
  EXPECT_EQ(name_of(model.search.algorithm), "walk");

  const int shortest = shortest_length(*domain, board[0].problem);
  const Result walked = Solver(*domain, model).solve(board)[0];
  EXPECT_TRUE(solves(*domain, board[0].problem, walked.plan));
  EXPECT_EQ(walked.nodes, walked.plan.size());
  EXPECT_GT(walked.cost, shortest);
  EXPECT_EQ(Solver(*domain, model, {.seconds = 1000, .improve = true}).solve(board)[0].cost,
            shortest);
}

}  // namespace
}  // namespace crtr
