#include "crtr/domain.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"
#include "core/watch.h"
#include "domain/only_instance.h"
#include "domain/replay.h"
#include "search/blind.h"
#include "text/strings.h"

namespace crtr {

Demonstration Generator::demonstrate(Rng& /*rng*/) const {
  throw NoGenerator("this domain makes no problems of its own; give it instances");
}

std::unique_ptr<Heuristic> Guidance::plain_heuristic() const { return make_blind(); }

Verdict Domain::judge(const Problem& problem, std::string_view plan) const {
  const Plan moves = parse_plan(problem, plan);
  Verdict verdict{.length = moves.size()};
  try {
    verdict.cost = plan_cost(*this, problem, moves);
    if (!is_goal(problem, end_of(*this, problem, moves))) fail("the plan does not end at the goal");
  } catch (const Error& error) {
    verdict.fault = error.what();
  }
  return verdict;
}

void Notation::read(Lines& lines, const OnInstance& /*on_instance*/) const {
  fail("{}: this domain has no notation to read", lines.source());
}

std::vector<Instance> Notation::parse(const Text& text) const {
  std::vector<Instance> instances;
  Lines lines(text);
  read(lines, [&](Instance instance) { instances.push_back(std::move(instance)); });
  return instances;
}

std::string Notation::format(const Problem& /*problem*/, StateView state) const {
  return fmt::to_string(fmt::join(state, " "));
}

Plan Notation::parse_plan(const Problem& /*problem*/, std::string_view text) const {
  Plan plan;
  for (const std::string_view word : split(text, " \t")) {
    const auto move = parse_number<Move>(word);
    if (!move) fail("'{}' is not a move's number", word);
    plan.push_back(*move);
  }
  return plan;
}

std::string Notation::format_plan(const Problem& /*problem*/, const Plan& plan) const {
  return fmt::to_string(fmt::join(plan, " "));
}

void Rules::expand(const Problem& problem, StateView state, Successors& out) const {
  // Room for several children at a time, since making it can take longer than a move does.
  constexpr std::size_t kBytesAtOnce = 1024;
  const int moves = move_count(problem);
  const std::size_t size = state.size();
  std::size_t used = out.states.size();
  for (int move = 0; move < moves; ++move) {
    if (used + size > out.states.size())
      out.states.resize(used + std::max(size, std::min((moves - move) * size, kBytesAtOnce)));
    if (!apply(problem, state, move, {out.states.data() + used, size})) continue;
    out.moves.push_back(move);
    used += size;
  }
  out.states.resize(used);
}

State Notation::parse_goal(const Problem& problem, std::string_view text) const {
  Problem goal = only_instance(*this, "the goal", text);
  if (goal.rows != problem.rows || goal.cols != problem.cols) {
    fail("the goal is {}x{}, and the instance is {}x{}", goal.rows, goal.cols, problem.rows,
         problem.cols);
  }
  if (goal.context != problem.context || goal.start.size() != problem.start.size())
    fail("the goal differs from the instance in what no move can change");
  return std::move(goal.start);
}

Problem only_instance(const Notation& notation, const std::string& source, std::string_view text) {
  std::vector<Instance> found = notation.parse(Text::decode(source, text));
  if (found.size() != 1) fail("{} holds {} states, not one", source, found.size());
  if (!found[0].error.empty()) throw Error(found[0].error);
  return std::move(found[0].problem);
}

std::string_view domain_name(std::string_view spec) { return spec.substr(0, spec.find(':')); }

Problem generate_problem(const Generator& generator, std::size_t index, std::uint64_t seed,
                         Stream stream) {
  check_stop();
  Rng rng(seed, stream, index);
  return generator.generate(rng);
}

void add_trajectory(Trajectories& trajectories, const Domain& domain, std::uint64_t seed,
                    Stream stream) {
  check_stop();
  Rng rng(seed, stream, trajectories.count());
  const auto [problem, plan] = domain.demonstrate(rng);
  if (trajectories.count() > 0 && domain.layout(problem) != trajectories.steps.layout)
    fail("demonstrations must all have the same layout");
  trajectories.steps.layout = domain.layout(problem);
  for_each_state(domain, problem, plan,
                 [&](StateView state) { observe(domain, problem, state, trajectories.steps); });
  trajectories.end_episode();
}

std::vector<Problem> generate_problems(const Generator& generator, std::size_t count,
                                       std::uint64_t seed, Stream stream) {
  std::vector<Problem> problems;
  while (problems.size() < count)
    problems.push_back(generate_problem(generator, problems.size(), seed, stream));
  return problems;
}

Trajectories generate_trajectories(const Domain& domain, std::size_t count, std::uint64_t seed,
                                   Stream stream) {
  Trajectories trajectories;
  while (trajectories.count() < count) add_trajectory(trajectories, domain, seed, stream);
  return trajectories;
}

}  // namespace crtr
