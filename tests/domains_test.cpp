#include <ranges>
#include <set>

#include "helpers.h"

namespace crtr {
namespace {

class Conformance : public testing::TestWithParam<std::string> {
 protected:
  std::shared_ptr<const Domain> domain_ = make_domain(GetParam());
};

std::vector<std::string> every_domain() {
  std::vector<std::string> specs{"sokoban:size=7x13,boxes=2",
                                 "sokoban:size=64,boxes=2",
                                 "npuzzle:size=3",
                                 "npuzzle:size=7",
                                 "npuzzle:goal=blank-first",
                                 "lightsout:size=5",
                                 "lightsout:size=4x9",
                                 "lightsout:plans=rules,group=5",
                                 "lightsout:size=5,plans=rules",
                                 "cube:cells=pieces,plans=rules",
                                 "cube:plans=direct",
                                 "sokoban:plays=100,floor=0",
                                 "digitjumper:plans=shortest",
                                 "digitjumper:size=5x8,jump=9"};
  specs.emplace_back("perm:" CRTR_SOURCE "/tests/signatures/ring.json");
  for (const std::string_view name : puzzle_names()) specs.emplace_back(name);
  return specs;
}

INSTANTIATE_TEST_SUITE_P(Domains, Conformance, testing::ValuesIn(every_domain()));

TEST_P(Conformance, DemonstrationsReachTheGoalAndTheirNotationReadsBack) {
  for (int seed = 0; seed < 10; ++seed) {
    Rng rng(seed);
    const auto [problem, plan] = domain_->demonstrate(rng);
    ASSERT_FALSE(plan.empty());
    EXPECT_TRUE(solves(*domain_, problem, plan));
    EXPECT_FALSE(domain_->why_unsolvable(problem));
    EXPECT_EQ(
        replay(*domain_, problem, domain_->parse_plan(problem, domain_->format_plan(problem, plan)))
            .back(),
        replay(*domain_, problem, plan).back());
  }
}

TEST_P(Conformance, InstancesAreSolvableVariedAndReadBack) {
  const bool goal_is_in_spec = domain_->name() == "npuzzle" || domain_->name() == "perm";
  std::set<std::string> seen;
  for (const Problem& problem : generate_problems(*domain_, 10, 0)) {
    const std::string text = domain_->format(problem, problem.start);
    EXPECT_EQ(problem_of(*make_domain(goal_is_in_spec ? GetParam() : domain_->name()), text),
              problem)
        << text;
    EXPECT_FALSE(domain_->why_unsolvable(problem));
    seen.insert(text);
  }
  EXPECT_EQ(seen.size(), 10U);
}

TEST_P(Conformance, TheSpecAndSeedDecideTheInstances) {
  EXPECT_EQ(
      generate_problems(*domain_, 3, 5),
      generate_problems(*domain_of({.domain = domain_->spec(), .rules = domain_->rules()}), 3, 5));
  EXPECT_NE(generate_problems(*domain_, 3, 5), generate_problems(*domain_, 3, 5, Stream::training));
}

TEST_P(Conformance, ExpandAppendsWhatApplyGives) {
  Rng rng(2);
  const auto [problem, plan] = domain_->demonstrate(rng);
  Successors expanded;
  Successors applied;
  for (const State& state : replay(*domain_, problem, plan)) {
    domain_->expand(problem, state, expanded);
    for (int move = 0; move < domain_->move_count(problem); ++move) {
      if (State child(state.size()); domain_->apply(problem, state, move, child))
        applied.add(move, child);
    }
  }
  EXPECT_EQ(expanded.moves, applied.moves);
  EXPECT_EQ(expanded.states, applied.states);
}

TEST_P(Conformance, ARelabelledProblemHasThePlansToTheOtherGoal) {
  for (int seed = 0; seed < 5; ++seed) {
    Rng rng(seed);
    auto [problem, plan] = domain_->demonstrate(rng);
    plan.resize((plan.size() + 1) / 2);
    const State goal = end_of(*domain_, problem, plan);
    const auto renamed = domain_->relabel(problem, goal);
    ASSERT_EQ(renamed.has_value(),
              domain_->name() != "sokoban" && domain_->name() != "digitjumper");
    if (!renamed) return;
    // Only the N-puzzle has last moves, and there each undoes its neighbour in number.
    for (const Move move : renamed->last_moves | std::views::reverse) plan.push_back(move ^ 1);
    EXPECT_TRUE(solves(*domain_, renamed->problem, plan));
    EXPECT_FALSE(domain_->why_unsolvable(renamed->problem));
  }
}

TEST_P(Conformance, EncodingsAreInRangeAndTellStatesApart) {
  Rng rng(3);
  const auto [problem, plan] = domain_->demonstrate(rng);
  const Layout layout = domain_->layout(problem);
  std::map<std::vector<Cell>, State> owners;
  std::vector<Cell> cells(layout.size(), 9999);
  for (const State& state : replay(*domain_, problem, plan)) {
    domain_->encode(problem, state, cells);
    EXPECT_LT(std::ranges::max(cells), layout.categories);
    EXPECT_EQ(owners.emplace(cells, state).first->second, state);
  }
  // The goal is the last state, but for Sokoban's player.
  std::vector<Cell> goal(layout.size(), 9999);
  domain_->encode_goal(problem, goal);
  int differences = 0;
  for (std::size_t i = 0; i < goal.size(); ++i) differences += goal[i] != cells[i] ? 1 : 0;
  EXPECT_EQ(differences, domain_->name() == "sokoban" ? 1 : 0);
}

TEST_P(Conformance, DamagedTextIsReadOrRefusedWithItsLine) {
  const Problem problem = generate_problems(*domain_, 1, 0)[0];
  Rng rng(4);
  int refused = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::string text = domain_->format(problem, problem.start);
    text[rng.below(text.size())] = static_cast<char>(rng.between(1, 255));
    for (const Instance& instance : parse(*domain_, text)) {
      if (instance.error.empty()) {
        EXPECT_FALSE(domain_->draw(instance.problem, instance.problem.start).empty());
      } else {
        EXPECT_TRUE(instance.error.starts_with("file:")) << instance.error;
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 50);
}

TEST(Solvability, AgreesWithBreadthFirstSearch) {
  Rng rng(0);
  for (const char* spec : {"lightsout:size=2x3", "lightsout:size=2x5", "digitjumper:size=4"}) {
    const auto domain = make_domain(spec);
    const Problem shape = generate_problems(*domain, 1, 0)[0];
    const int low = domain->name() == "lightsout" ? 0 : 1;
    std::set<bool> answers;
    for (int trial = 0; trial < 40; ++trial) {
      std::string text;
      for (int cell = 0; cell < shape.rows * shape.cols; ++cell)
        text += std::to_string(rng.between(low, 2 * low + 1));
      const Problem problem = problem_of(*domain, text);
      const bool solvable = shortest_length(*domain, problem) >= 0;
      EXPECT_EQ(!domain->why_unsolvable(problem), solvable) << text;
      answers.insert(solvable);
    }
    EXPECT_EQ(answers.size(), 2U) << spec;
  }
}

TEST(Sokoban, DemonstrationsAreNearOptimal) {
  const auto domain = make_domain("sokoban:size=8,boxes=3");
  double shown = 0;
  double shortest = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Rng rng(seed);
    const auto [level, plan] = domain->demonstrate(rng);
    shown += static_cast<double>(plan.size());
    shortest += shortest_length(*domain, level);
  }
  EXPECT_LT(shown, 1.1 * shortest);
}

TEST(DigitJumper, ShortestDemonstrationsAreOptimal) {
  const auto domain = make_domain("digitjumper:plans=shortest");
  for (int seed = 0; seed < 30; ++seed) {
    Rng rng(seed);
    const auto [board, plan] = domain->demonstrate(rng);
    EXPECT_EQ(std::ssize(plan), shortest_length(*domain, board));
  }
}

TEST(LightsOut, CancellingRepeatedPressesLeavesAShortestPlan) {
  const auto domain = make_domain("lightsout:size=3,walk=30");
  for (int seed = 0; seed < 20; ++seed) {
    Rng rng(seed);
    const auto [board, plan] = domain->demonstrate(rng);
    const Plan left = domain->cancel_moves(board, plan);
    EXPECT_TRUE(solves(*domain, board, left));
    EXPECT_EQ(std::ssize(left), shortest_length(*domain, board));
  }
}

TEST(Cube, ATurnChangesFourEdgesAndFourCorners) {
  const auto domain = make_domain("cube")->encoding_as({1, 20, 24});
  for (const Problem& cube : generate_problems(*domain, 12, 0)) {
    std::vector<Cell> before(20);
    std::vector<Cell> after(20);
    domain->encode(cube, cube.start, before);
    domain->encode(cube, replay(*domain, cube, {5}).back(), after);
    std::multiset<int> changed;
    std::set<int> pieces;
    for (int place = 0; place < 20; ++place) {
      if (before[place] != after[place]) changed.insert(place / 12);
      pieces.insert(place < 12 ? after[place] / 2 : 12 + after[place] / 3);
    }
    EXPECT_EQ(changed, std::multiset({0, 0, 0, 0, 1, 1, 1, 1}));
    EXPECT_EQ(pieces.size(), 20U);
  }
}

TEST(NPuzzle, BothGoalsLookAlikeToTheNetwork) {
  std::vector<Cell> last(9);
  std::vector<Cell> first(9);
  const auto blank_last = make_domain("npuzzle");
  const auto blank_first = make_domain("npuzzle:goal=blank-first");
  const Problem one_from_last = problem_of(*blank_last, "1 2 3 4 5 6 7 0 8");
  const Problem one_from_first = problem_of(*blank_first, "1 0 2 3 4 5 6 7 8");
  blank_last->encode(one_from_last, one_from_last.start, last);
  blank_first->encode(one_from_first, one_from_first.start, first);
  EXPECT_EQ(last, first);
}

TEST(Specs, ErrorsListTheChoices) {
  EXPECT_TRUE(mentions(error_of([] { make_domain("sokobn"); }), "did you mean 'sokoban'"));
  EXPECT_TRUE(mentions(error_of([] { make_domain("npuzzle:sise=3"); }), "size, walk, goal"));
  EXPECT_TRUE(mentions(error_of([] { make_domain("npuzzle:size=8"); }), "the limit is 7x7"));
}

}  // namespace
}  // namespace crtr
