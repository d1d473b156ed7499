// Between a plan's steps and the numbers of its moves.
#include "pddl/plans.h"

#include <algorithm>
#include <numeric>

#include "core/fail.h"
#include "core/watch.h"

namespace crtr::pddl {
namespace {

/// Whether exchanging interchangeable objects turns one row into the other.
bool are_alike(Row left, Row right, const Twins& twins) {
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (!twins.are_alike(left[i], right[i])) return false;
    for (std::size_t j = 0; j < i; ++j) {
      if ((left[i] == left[j]) != (right[i] == right[j])) return false;
    }
  }
  return true;
}

std::optional<Move> move_like(Step step, SuccessorGenerator& generator) {
  return generator.first_move_that([&](Step listed) {
    return listed.action == step.action &&
           are_alike(listed.objects, step.objects, generator.twins());
  });
}

}  // namespace

Steps steps_of(SuccessorGenerator& generator, StateView start, const Plan& plan) {
  Steps steps;
  generator.stand_at(start);
  for (const Move move : plan) {
    check_stop();
    const std::optional<Step> step = generator.step_of(move);
    if (!step) fail("move {} is illegal", steps.size() + 1);
    steps.push_back({step->action, {step->objects.begin(), step->objects.end()}});
    generator.advance(*step);
  }
  return steps;
}

std::optional<Plan> moves_of(SuccessorGenerator& generator, StateView start, const Steps& steps) {
  std::vector<Object> renamed(generator.task().vocabulary().objects.size());
  std::iota(renamed.begin(), renamed.end(), 0);
  std::vector<Object> original = renamed;
  Plan plan;
  generator.stand_at(start);
  for (const PlanStep& given : steps) {
    check_stop();
    std::vector<Object> objects;
    objects.reserve(given.objects.size());
    for (const Object object : given.objects) objects.push_back(renamed[object]);
    const std::optional<Move> move = move_like({given.action, objects}, generator);
    if (!move) return std::nullopt;
    plan.push_back(*move);
    const Step listed = generator.step_of(*move).value();
    for (std::size_t i = 0; i < objects.size(); ++i) {
      Object& own = renamed[given.objects[i]];
      const Object other = original[listed.objects[i]];
      std::swap(original[own], original[listed.objects[i]]);
      std::swap(own, renamed[other]);
    }
    generator.advance(listed);
  }
  return plan;
}

}  // namespace crtr::pddl
