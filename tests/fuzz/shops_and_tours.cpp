#include <cmath>

#include "checks.h"
#include "crtr/domain.h"
#include "targets.h"

namespace crtr::fuzz {
namespace {

Plan first_moves(const Domain& domain, const Problem& problem) {
  Plan plan;
  State child = problem.start;
  for (State state = child; !domain.is_goal(problem, state); state = child) {
    Move move = 0;
    while (move < domain.move_count(problem) && !domain.apply(problem, state, move, child)) ++move;
    require(move < domain.move_count(problem), "every state has a move");
    plan.push_back(move);
  }
  return plan;
}

/// `writes` reads without doubt what `domain` writes.
void read_and_use(const Domain& domain, const Domain& writes, std::string_view bytes) {
  for (const auto& instance : domain.parse(Text::decode("file", bytes))) {
    require(instance.error.empty() || instance.error.starts_with("file:"), "errors name the file");
    if (!instance.error.empty()) continue;
    const Problem& problem = instance.problem;
    const Plan plan = first_moves(domain, problem);
    const std::string moves = domain.format_plan(problem, plan);
    const Verdict verdict = domain.judge(problem, moves);
    require(verdict.fault.empty() && std::isfinite(verdict.cost), "a legal plan is valid");
    require(domain.bound(problem, problem.start) <= verdict.cost, "the bound holds");
    require(domain.draw_plan(problem, plan).find("nan") == std::string::npos, "it can be drawn");
    const auto again = writes.parse(Text::decode("file", domain.format(problem, problem.start)));
    require(again.size() == 1 && again[0].error.empty(), "an instance reads back");
    require(writes.judge(again[0].problem, moves).cost == verdict.cost, "it reads back the same");
  }
}

}  // namespace

void shops(std::string_view bytes) {
  static const auto standard = make_domain("jobshop:format=standard");
  static const auto any = make_domain("jobshop");
  static const auto taillard = make_domain("jobshop:format=taillard");
  for (const auto& domain : {any, standard, taillard}) read_and_use(*domain, *standard, bytes);
}

void tours(std::string_view bytes) {
  static const auto domain = make_domain("tsp");
  read_and_use(*domain, *domain, bytes);
}

}  // namespace crtr::fuzz
