#include "train/teaching/practice.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"

namespace crtr {
namespace {

constexpr int kLongestPlay = 300;
/// The level at which a simplified instance has half of the work.
constexpr double kHalfLevel = 10;

State copy_of(StateView state) { return {state.begin(), state.end()}; }

}  // namespace

Plan wander(const Domain& domain, Problem& problem, int length, Rng& rng) {
  Plan plan;
  State before;
  Successors children;
  while (std::ssize(plan) < length && !domain.is_goal(problem, problem.start)) {
    check_stop_at(plan.size());
    children.clear();
    domain.expand(problem, problem.start, children);
    if (children.count() == 0) break;
    std::size_t child = rng.below(children.count());
    if (std::ranges::equal(children.state(child), before)) child = (child + 1) % children.count();
    before = std::exchange(problem.start, copy_of(children.state(child)));
    plan.push_back(children.moves[child]);
  }
  return plan;
}

namespace {

bool is_among(StateView state, const Successors& children) {
  for (std::size_t i = 0; i < children.count(); ++i) {
    if (std::ranges::equal(children.state(i), state)) return true;
  }
  return false;
}

/// The same by moves that one move undoes, so that the way back exists. It passes through goals.
void wander_reversibly(const Domain& domain, Problem& problem, int length, Rng& rng) {
  State before;
  Successors children;
  Successors next;
  domain.expand(problem, problem.start, children);
  for (int tries = 0; length > 0 && tries < 8 && children.count() > 0; ++tries) {
    check_stop_at(length);
    const StateView child = children.state(rng.below(children.count()));
    if (children.count() > 1 && std::ranges::equal(child, before)) continue;
    next.clear();
    domain.expand(problem, child, next);
    if (!is_among(problem.start, next)) continue;
    before = std::exchange(problem.start, copy_of(child));
    std::swap(children, next);
    --length;
    tries = -1;
  }
}

int length_at(double level, Rng& rng) {
  return 1 + static_cast<int>(level * (0.3 + 0.7 * rng.uniform()));
}

std::optional<Exercise> near_goal(const Coach& coach, std::size_t instance, double level,
                                  Rng& rng) {
  Problem problem = coach.instances[instance].problem;
  std::optional<State> goal = coach.domain.goal_state(problem);
  const InstanceRecord& record = coach.known.records[instance];
  if (record.status == Status::solved) goal = end_of(coach.domain, problem, record.plan);
  if (!goal || goal->size() != problem.start.size() || !coach.domain.is_goal(problem, *goal))
    return std::nullopt;
  problem.start = std::move(*goal);
  wander_reversibly(coach.domain, problem, length_at(level, rng), rng);
  return Exercise{std::move(problem)};
}

std::optional<Exercise> near_plan(const Coach& coach, std::size_t instance, double level,
                                  Rng& rng) {
  const InstanceRecord& record = coach.known.records[instance];
  const bool own = record.status == Status::solved && !record.plan.empty();
  if (!own && coach.known.examples.empty()) return std::nullopt;
  Demonstration rest =
      own ? Demonstration{coach.instances[instance].problem, record.plan}
          : coach.known.examples[rng.below(coach.known.examples.size())].demonstration;
  // Early states leave longer plans, and are as a rule the harder to judge.
  const auto time = static_cast<std::ptrdiff_t>(
      std::min(rng.below(rest.plan.size()), rng.below(rest.plan.size())));
  Plan way(rest.plan.begin(), rest.plan.begin() + time);
  rest.problem.start = end_of(coach.domain, rest.problem, way);
  rest.plan.erase(rest.plan.begin(), rest.plan.begin() + time);
  Problem problem = rest.problem;
  const Plan astray =
      wander(coach.domain, problem,
             static_cast<int>(std::ceil(std::pow(level, rng.uniform()) - 0.5)), rng);
  way.insert(way.end(), astray.begin(), astray.end());
  return Exercise{std::move(problem), own ? std::optional(instance) : std::nullopt, std::move(way),
                  std::move(rest)};
}

Exercise near_end(const Coach& coach, std::size_t instance, double level, Rng& rng) {
  Problem problem = coach.instances[instance].problem;
  Problem played = problem;
  Plan way = wander(coach.domain, played, kLongestPlay, rng);
  way.resize(way.size() - std::min<std::size_t>(way.size(), length_at(level, rng)));
  problem.start = end_of(coach.domain, problem, way);
  return {std::move(problem), instance, std::move(way)};
}

}  // namespace

std::optional<Exercise> Coach::make(Practice kind, double level, Rng& rng) const {
  // The others say which instance they are of, so that the teacher can leave them out.
  const auto among = kind == Practice::simplified  ? to_simplify
                     : kind == Practice::near_goal ? taught
                                                   : usable;
  if (among.empty()) return std::nullopt;
  const std::size_t instance = among[rng.below(among.size())];
  if (kind == Practice::near_goal) return near_goal(*this, instance, level, rng);
  if (kind == Practice::near_plan) return near_plan(*this, instance, level, rng);
  if (kind == Practice::near_end) return near_end(*this, instance, level, rng);
  if (kind == Practice::generated) return Exercise{domain.generate(rng)};
  const double own = length_at(level, rng);
  std::optional<Problem> simpler =
      domain.simplify(instances[instance].problem, own / (own + kHalfLevel), rng);
  return simpler ? std::optional(Exercise{std::move(*simpler)}) : std::nullopt;
}

}  // namespace crtr
