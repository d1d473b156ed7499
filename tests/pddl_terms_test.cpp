// What a model of a PDDL domain can tell apart.
#include <set>

#include "crtr/estimator.h"
#include "pddl_tasks.h"

namespace crtr {
namespace {

/// It has a map, costs between places, a scale, a token, a carrier, an atom with no arguments, and
/// a carrier that serves only some places.
constexpr std::string_view kDepot = R"((define (domain depot)
  (:types place crate truck level)
  (:predicates (road ?a ?b - place) (next ?a ?b - level) (stops ?t - truck ?p - place)
    (at ?t - truck ?p - place) (lies ?c - crate ?p - place) (in ?c - crate ?t - truck)
    (load ?t - truck ?l - level) (guard ?p - place) (alarm) (sealed ?c - crate))
  (:functions (total-cost) (toll ?a ?b - place) (fee ?c - crate))
  (:action drive :parameters (?t - truck ?a ?b - place)
    :precondition (and (at ?t ?a) (road ?a ?b) (stops ?t ?b))
    :effect (and (not (at ?t ?a)) (at ?t ?b) (increase (total-cost) (toll ?a ?b))))
  (:action put-in :parameters (?c - crate ?t - truck ?p - place ?l ?m - level)
    :precondition (and (at ?t ?p) (lies ?c ?p) (load ?t ?l) (next ?l ?m))
    :effect (and (not (lies ?c ?p)) (in ?c ?t) (not (load ?t ?l)) (load ?t ?m)))
  (:action take-out :parameters (?c - crate ?t - truck ?p - place ?l ?m - level)
    :precondition (and (at ?t ?p) (in ?c ?t) (load ?t ?m) (next ?l ?m))
    :effect (and (lies ?c ?p) (not (in ?c ?t)) (not (load ?t ?m)) (load ?t ?l)))
  (:action patrol :parameters (?a ?b - place) :precondition (and (guard ?a) (road ?a ?b))
    :effect (and (not (guard ?a)) (guard ?b)))
  (:action ring :effect (alarm))
  (:action seal :parameters (?c - crate) :precondition (alarm)
    :effect (and (sealed ?c) (not (alarm)) (increase (total-cost) (fee ?c))))))";

class Depot : public testing::Test {
 protected:
  /// Places on a line. The truck `far` stops at all of them, and `near` at the first three.
  Problem task(std::string_view facts, std::string_view goal = "(lies c0 p7)",
               int last_toll = 1) const {
    std::string map;
    for (int place = 0; place < 8; ++place) {
      map += fmt::format("(stops far p{0}) (stops {1} p{0})", place, place < 3 ? "near" : "far");
      if (place == 0) continue;
      map += fmt::format(
          "(road p{0} p{1}) (road p{1} p{0}) (= (toll p{0} p{1}) {2})"
          "(= (toll p{1} p{0}) {2})",
          place - 1, place, place == 7 ? last_toll : 1);
    }
    return problem_of(*domain_, fmt::format(R"((define (problem p) (:domain depot)
        (:objects p0 p1 p2 p3 p4 p5 p6 p7 - place c0 c1 c2 c3 c4 - crate near far - truck
                  l0 l1 l2 l3 l4 l5 l6 l7 - level)
        (:init {} (next l0 l1) (next l1 l2) (next l2 l3) (next l3 l4) (next l4 l5)
               (next l5 l6) (next l6 l7)
               (= (fee c0) 3) (= (fee c1) 5) (at near p1) (at far p1) (guard p0) {})
        (:goal (and {})) (:metric minimize (total-cost))))",
                                            map, facts, goal));
  }

  /// The terms of a task's start, with their weights.
  static std::map<std::vector<Cell>, float> terms_of(const Domain& domain, const Problem& problem) {
    Observations seen{domain.layout(problem)};
    observe(domain, problem, problem.start, seen);
    std::map<std::vector<Cell>, float> terms;
    for (std::size_t use = 0; use < seen.terms[0].size(); ++use) {
      const std::span<const Cell> cells = seen.terms.cells(seen.terms[0][use]);
      terms[{cells.begin(), cells.end()}] += seen.terms.weights(0)[use];
    }
    return terms;
  }

  /// The first release's terms show that the two differ in nothing else.
  void expect_only_numbers_to_tell_apart(const Problem& one, const Problem& other) const {
    const auto without = domain_->encoding_as(Layout::terms(pddl::kTermCategoriesWithoutNumbers));
    EXPECT_EQ(terms_of(*without, one), terms_of(*without, other));
    EXPECT_NE(terms_of(*domain_, one), terms_of(*domain_, other));
  }

  std::shared_ptr<const Domain> domain_ = domain_from(kDepot);
};

TEST_F(Depot, AModelSeesDistances) {
  expect_only_numbers_to_tell_apart(task("(lies c0 p4)"), task("(lies c0 p5)"));
}

TEST_F(Depot, AModelSeesCosts) {
  expect_only_numbers_to_tell_apart(task("(lies c0 p4)"), task("(lies c0 p4)", "(lies c0 p7)", 9));
  expect_only_numbers_to_tell_apart(task("", "(sealed c0)"), task("", "(sealed c1)"));
}

TEST_F(Depot, AModelSeesLevelsOnAScale) {
  expect_only_numbers_to_tell_apart(task("(load far l3)"), task("(load far l4)"));
}

TEST_F(Depot, AModelSeesQuantifiedGoals) {
  const std::string_view facts = "(lies c0 p4) (sealed c0)";
  expect_only_numbers_to_tell_apart(task(facts, "(forall (?c - crate) (sealed ?c))"),
                                    task(facts, "(exists (?c - crate) (sealed ?c))"));
  EXPECT_EQ(terms_of(*domain_, task(facts, "(forall (?c - crate) (sealed ?c))")),
            terms_of(*domain_,
                     task(facts, "(sealed c0) (sealed c1) (sealed c2) (sealed c3) (sealed c4)")));
}

TEST(PddlTerms, AModelSeesCountsAndAtomsWithNoArguments) {
  const auto domain = domain_from(R"((define (domain d) (:predicates (in ?a ?b) (at ?b) (lit))
      (:action shift :parameters (?a ?b ?c) :precondition (in ?a ?b)
        :effect (and (not (in ?a ?b)) (in ?a ?c) (lit)))
      (:action go :parameters (?a ?b) :precondition (at ?a) :effect (and (not (at ?a)) (at ?b)))))");
  // Of the objects and the focus, whose terms have several cells.
  const auto large_terms = [&](std::string_view facts) {
    const Problem problem = problem_of(
        *domain, fmt::format("(define (problem p) (:domain d) (:objects a b c d e f g x y) "
                             "(:init (at x) {}) (:goal (at g)))",
                             facts));
    Observations seen{domain->layout(problem)};
    observe(*domain, problem, problem.start, seen);
    std::set<std::vector<Cell>> terms;
    for (const std::uint32_t term : seen.terms[0]) {
      const std::span<const Cell> cells = seen.terms.cells(term);
      if (cells.size() > 1) terms.emplace(cells.begin(), cells.end());
    }
    return terms;
  };
  EXPECT_NE(large_terms("(in a y) (in b y) (in c y)"),
            large_terms("(in a y) (in b y) (in c y) (in d y)"));
  EXPECT_NE(large_terms(""), large_terms("(lit)"));
}

TEST_F(Depot, UpdatedSumsEqualTheNetworksOnWholeStates) {
  const Problem problem =
      task("(load near l0) (load far l0) (lies c0 p1) (lies c1 p1) (lies c2 p2) (lies c3 p0)",
           "(lies c0 p7) (lies c1 p2) (guard p3) (or (sealed c0) (and (sealed c1) (alarm)))");
  Model model = perturbed_model({.encoder = Encoder::terms,
                                 .input = domain_->layout(problem),
                                 .width = 16,
                                 .depth = 2,
                                 .outputs = 4},
                                "pddl");
  model.rules = domain_->rules();
  const auto heuristic = model_heuristic(*domain_, model, Precision::fp32)();
  const Goal goal = heuristic->take_goal(problem);
  Estimator estimator(model);
  const auto whole = [&](const State& state) {
    // A domain of its own has seen no other state, and so has nothing to update.
    const auto fresh = domain_from(kDepot);
    Observations seen{model.architecture.input};
    observe_goal(*fresh, problem, seen);
    const Goal none = estimator.take_goal(seen, 0);
    seen.reset(seen.layout);
    observe(*fresh, problem, state, seen);
    float distance = 0;
    estimator.measure(seen, std::array{&none}, {&distance, 1});
    return distance;
  };
  const float at_start = whole(problem.start);
  std::set<float> distinct;
  for (const State& state : scattered_states(*domain_, problem)) {
    float updated = 0;
    heuristic->score(std::array{Query{&problem, &goal, state, {&updated, 1}}});
    EXPECT_NEAR(updated, whole(state) - at_start, 5e-3);
    distinct.insert(updated);
  }
  EXPECT_GT(distinct.size(), 50);
}

}  // namespace
}  // namespace crtr
