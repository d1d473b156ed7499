#include "pddl/pddl.h"

#include <fmt/format.h>

#include "core/watch.h"
#include "crtr/guidance.h"
#include "crtr/search.h"
#include "pddl_tasks.h"
#include "search/blind.h"
#include "solve/term_heuristic.h"

namespace crtr {
namespace {

class Courier : public testing::Test {
 protected:
  static Problem task(const Domain& domain, const std::string& name) {
    return domain.parse(Text::read(CRTR_SOURCE "/examples/courier/" + name)).at(0).problem;
  }

  Plan plan_of(std::string_view text) const { return domain_->parse_plan(smallest_, text); }

  std::shared_ptr<const Domain> domain_ =
      make_domain("pddl:" CRTR_SOURCE "/examples/courier/domain.pddl");
  Problem problem_ = task(*domain_, "small/round-8.pddl");
  Problem smallest_ = problem_of(*domain_, R"(
      (define (problem p) (:domain courier)
        (:objects s1 - stop dry ice - parcel cold warm1 warm2 - shelf)
        (:init (van-at s1) (road s1 depot) (waiting dry s1) (waiting ice s1) (frozen ice)
               (cold cold) (free cold) (free warm1) (free warm2))
        (:goal (and (delivered dry) (delivered ice)))))");
};

TEST_F(Courier, InterchangeableObjectsGiveOneMove) {
  // To drive, to load the ice, and to load the other on the cold shelf or on a warm one.
  EXPECT_EQ(domain_->moves_in(smallest_, smallest_.start), 4);
  EXPECT_EQ(domain_->format_plan(
                smallest_, plan_of("(load dry s1 warm2) (drive s1 depot) (unload dry warm2)")),
            "(load dry s1 warm1)\n(drive s1 depot)\n(unload dry warm1)");
}

TEST_F(Courier, TheRelaxationCountsStepsAndSeesDeadEnds) {
  const auto lookahead = domain_->lookahead_heuristic(smallest_);
  EXPECT_EQ(lookahead->evaluate(smallest_.start), 5);
  EXPECT_EQ(lookahead->lookahead_plan(0).value().size(), 3);
  EXPECT_FALSE(lookahead->lookahead_plan(2));
  EXPECT_TRUE(
      std::isinf(lookahead->evaluate(end_of(*domain_, smallest_, plan_of("(drive s1 depot)")))));
}

TEST_F(Courier, RegretTellsAnotherOrderFromAMistake) {
  const Plan plan = plan_of(
      "(load ice s1 cold) (load dry s1 warm1) (drive s1 depot) (unload ice cold) "
      "(unload dry warm1)");
  const Plan others{plan_of("(load dry s1 warm1)")[0], plan_of("(load dry s1 cold)")[0]};
  EXPECT_EQ(domain_->lookahead_heuristic(smallest_)->regrets(smallest_.start, plan, others),
            (std::vector<std::optional<Cost>>{0, std::nullopt}));
}

TEST(Pddl, NeedlessStepsGoAndTripsAreJoined) {
  const auto domain = domain_from(R"((define (domain d) (:predicates (at ?x) (waved) (seen ?x))
      (:action go :parameters (?a ?b) :precondition (at ?a) :effect (and (not (at ?a)) (at ?b)))
      (:action look :parameters (?a) :precondition (at ?a) :effect (seen ?a))
      (:action wave :effect (waved))))");
  const Problem problem = problem_of(
      *domain, "(define (problem p) (:domain d) (:objects a b c) (:init (at a)) (:goal (seen c)))");
  const Plan plan = domain->parse_plan(problem, "(go a b) (wave) (go b c) (look c)");
  EXPECT_EQ(domain->format_plan(problem, domain->cancel_moves(problem, plan)),
            "(go a c)\n(look c)");
}

TEST(Pddl, StepsThatOnlyMakeRoomInTheStateAreKept) {
  const auto domain = domain_from(R"((define (domain d) (:predicates (p ?a ?b ?c) (done ?a))
      (:action work :parameters (?a) :effect (and (done ?a) (forall (?b) (p ?a ?b ?a))))
      (:action clear :parameters (?a) :effect (forall (?b) (not (p ?a ?b ?a))))))");
  std::string objects;
  std::string goals;
  std::string steps;
  for (int i = 0; i < 250; ++i) objects += fmt::format(" o{}", i);
  for (int i = 0; i < 10; ++i) {
    goals += fmt::format("(done o{})", i);
    steps += fmt::format("(work o{0}) (clear o{0})\n", i);
  }
  const Problem problem = problem_of(
      *domain,
      fmt::format("(define (problem p) (:domain d) (:objects {}) (:init) (:goal (and {})))",
                  objects, goals));
  const Plan tidy = domain->cancel_moves(problem, domain->parse_plan(problem, steps));
  EXPECT_TRUE(solves(*domain, problem, tidy));
  // The list has room for the atoms of six.
  EXPECT_EQ(tidy.size(), 14);
}

TEST(Pddl, ASearchThatLeftMovesOutProvesNothing) {
  const auto domain = domain_from(R"((define (domain d) (:predicates (next ?a ?b) (done) (won))
      (:action idle :parameters (?a ?b ?c) :precondition (not (done)) :effect (done))
      (:action win :precondition (not (done)) :effect (won))))");
  std::string objects = "o0";
  std::string chain;
  for (int i = 1; i < 41; ++i) {
    objects += " o" + std::to_string(i);
    chain += "(next o" + std::to_string(i - 1) + " o" + std::to_string(i) + ")";
  }
  const Problem problem =
      problem_of(*domain, "(define (problem p) (:domain d) (:objects " + objects + ") (:init " +
                              chain + ") (:goal (won)))");
  EXPECT_EQ(breadth_first(*domain, problem).status, Status::gave_up);
  EXPECT_EQ(domain->judge(problem, "(win)").fault, "");
}

TEST(Pddl, RequirementsDoNotMakeOtherRules) {
  const auto with = [](const std::string& requirements, const std::string& effect = "(p)") {
    return domain_from("(define (domain d) " + requirements +
                       " (:predicates (p) (q)) (:action a :effect " + effect + "))");
  };
  const auto plain = with("(:requirements :strips)");
  EXPECT_TRUE(mentions(plain->rules(), "(define (domain d) (:requirements :strips) (:predicates"));
  EXPECT_TRUE(with("(:requirements :strips :negative-preconditions)")->has_rules(plain->rules()));
  EXPECT_TRUE(with("")->has_rules(plain->rules()));
  EXPECT_FALSE(with("(:requirements :strips)", "(q)")->has_rules(plain->rules()));
}

TEST(Pddl, AStarWithASumOfTermsStopsAtItsGoal) {
  const auto domain = domain_from(R"((define (domain d) (:predicates (lit ?x) (wired ?x ?y))
      (:action light :parameters (?x) :effect (and (lit ?x) (increase (total-cost) 1)))))");
  const Problem problem = problem_of(*domain, R"((define (problem p) (:domain d)
      (:objects a b c d e f g h) (:goal (lit a)) (:metric minimize (total-cost))
      (:init (wired a b) (wired b c) (wired c d) (wired d e) (wired e f) (wired f g) (wired g h))))");
  // Each lamp that is lit adds a term, so every move lowers the sum by more than it costs.
  const RateTerm rate = [](std::span<const Cell> /*cells*/) { return -3.F; };
  const Result result = solve(
      *domain, {&problem, 1}, [&] { return term_heuristic(*domain, *domain, rate); },
      {.algorithm = Algorithm::astar, .budget = 1000, .shorten = 0}, 1)[0];
  EXPECT_EQ(result.cost, 1);
  EXPECT_EQ(result.expanded, 1);
}

/// Worms of three cells that creep round a ring.
class Worms : public testing::Test {
 protected:
  Problem ring_of(int cells) const {
    std::string objects;
    std::string facts;
    for (int cell = 0; cell < cells; ++cell) {
      objects += fmt::format(" c{}", cell);
      facts += fmt::format("(next c{0} c{1}) (next c{1} c{0})", cell, (cell + 1) % cells);
    }
    return problem_of(
        *domain_,
        fmt::format("(define (problem p) (:domain d) (:objects v w - worm {} - cell) (:init {} "
                    "(lies v c0 c1 c2) (lies w c5 c6 c7)) (:goal (lies v c3 c4 c5)))",
                    objects, facts));
  }

  std::shared_ptr<const Domain> domain_ = domain_from(R"((define (domain d) (:types worm cell)
      (:predicates (lies ?w - worm ?a ?b ?c - cell) (next ?a ?b - cell))
      (:action creep :parameters (?w - worm ?a ?b ?c ?d - cell)
        :precondition (and (lies ?w ?a ?b ?c) (next ?c ?d))
        :effect (and (not (lies ?w ?a ?b ?c)) (lies ?w ?b ?c ?d)))))");
};

TEST_F(Worms, AStateCostsWhatIsTrueInIt) {
  const Problem problem = ring_of(2000);
  EXPECT_LE(problem.start.size(), 16);
  EXPECT_EQ(domain_->format_plan(problem, breadth_first(*domain_, problem).plan),
            "(creep v c0 c1 c2 c3)\n(creep v c1 c2 c3 c4)\n(creep v c2 c3 c4 c5)");
}

TEST_F(Worms, AStoredStateOfBitsHasTheSameMovesAndTerms) {
  constexpr int kCells = 40;
  const Problem listed = ring_of(kCells);
  ASSERT_LE(listed.start.size(), 16);
  // Release 0.1 had a bit for each worm and any three cells.
  Problem stored{.context = listed.context, .start = State(2 * kCells * kCells * kCells / 8)};
  for (const int bit : {1 * kCells + 2, ((kCells + 5) * kCells + 6) * kCells + 7})
    stored.start[bit / 8] |= 1 << bit % 8;
  const auto terms_of = [&](const Problem& problem, const State& state) {
    const auto heuristic = term_heuristic(
        *domain_, *domain_, [](std::span<const Cell> cells) { return cells[0] / 100.F; });
    const Goal goal = heuristic->take_goal(problem);
    float sum = 0;
    heuristic->score(std::array{Query{&problem, &goal, state, {&sum, 1}}});
    return sum;
  };
  Rng rng(1);
  for (Plan plan; plan.size() < 20; plan.push_back(rng.below(4))) {
    const State ours = end_of(*domain_, listed, plan);
    const State theirs = end_of(*domain_, stored, plan);
    EXPECT_EQ(domain_->format(listed, ours), domain_->format(stored, theirs));
    EXPECT_EQ(terms_of(listed, ours), terms_of(stored, theirs));
  }
}

TEST_F(Courier, WorkThatIsStoppedAnywhereLeavesNothingHalfDone) {
  const Text large = Text::read(CRTR_SOURCE "/examples/courier/large.pddl");
  const RateTerm rate = [](std::span<const Cell> cells) { return cells[0] / 100.F; };
  const auto work = [&](const Domain& domain, Heuristic& heuristic) {
    const Problem problem = domain.parse(large).at(0).problem;
    const State next = end_of(domain, problem, {0, 0});
    const Goal goal = heuristic.take_goal(problem);
    float sum = 0;
    heuristic.score(std::array{Query{&problem, &goal, next, {&sum, 1}}});
    return std::tuple(domain.why_unsolvable(problem), sum, domain.format(problem, next));
  };
  const auto expected = work(*domain_, *term_heuristic(*domain_, *domain_, rate));
  const auto domain = make_domain("pddl:" CRTR_SOURCE "/examples/courier/domain.pddl");
  const auto heuristic = term_heuristic(*domain, *domain, rate);
  int stops = 0;
  for (int checks = 1; !run_until([left = checks]() mutable { return --left == 0; },
                                  [&] { work(*domain, *heuristic); }, 0);
       checks += 1 + checks / 8) {
    ++stops;
    ASSERT_EQ(work(*domain, *heuristic), expected) << checks;
  }
  EXPECT_GT(stops, 20);
}

TEST(LazySearch, SolvesAPuzzleWithNoLookahead) {
  const auto domain = make_domain("npuzzle:size=3,walk=10");
  const std::vector<Problem> problems = generate_problems(*domain, 3, 0);
  const std::vector<Result> results = solve(
      *domain, problems, [] { return make_blind(); },
      {.algorithm = Algorithm::lazy, .budget = 200'000, .shorten = 0}, 1);
  for (std::size_t i = 0; i < problems.size(); ++i)
    EXPECT_EQ(std::ssize(results[i].plan), shortest_length(*domain, problems[i]));
}

}  // namespace
}  // namespace crtr
