#include "search/ends_search.h"

#include <cmath>
#include <limits>

#include "core/watch.h"
#include "search/frontier/passes.h"

namespace crtr {
namespace {

void explore(Attempt& attempt, Heuristic& heuristic, const Score& score, std::int64_t budget) {
  Result result{.reason = std::string(kOutOfNodes)};
  Problem aimed;
  Goal goal;
  const auto rate = [&](const Problem& problem, StateView state) {
    if (problem != aimed) goal = heuristic.take_goal(aimed = problem);
    float distance = 0;
    score({&problem, &goal, state, {&distance, 1}});
    ++result.evaluated;
    // Only infinity says that a state is lost.
    return std::isnan(distance) ? std::numeric_limits<float>::max() : distance;
  };
  const std::unique_ptr<Explorer> explorer = attempt.guidance().explorer(attempt.problem(), rate);
  bool goes_on = true;
  while (goes_on && explorer->nodes() < budget) {
    attempt.note_nodes(explorer->nodes());
    check_stop();
    goes_on = explorer->advance();
  }
  result.nodes = result.expanded = explorer->nodes();
  if (std::optional<Plan> plan = explorer->plan()) {
    result.status = Status::solved;
    result.plan = std::move(*plan);
  } else if (!goes_on) {
    result.status = Status::unsolvable;
    result.reason = kAllSearched;
  }
  attempt.add(std::move(result));
}

}  // namespace

void search_from_both_ends(Attempt& attempt, Heuristic& heuristic, const Score& score) {
  constexpr std::int64_t kNodesOfAnEasyOne = 5000;
  const std::int64_t budget = attempt.settings().budget;
  const bool explores = attempt.guidance().has_explorer() && !heuristic.rates_moves();
  SearchSettings first = attempt.settings();
  first.algorithm = Algorithm::bestfs;
  first.budget = explores ? std::min(budget, kNodesOfAnEasyOne) : budget;
  const Result easy = search_once(attempt, first, heuristic, score);
  if (explores && easy.status == Status::gave_up && easy.nodes < budget)
    explore(attempt, heuristic, score, budget - easy.nodes);
  finish_plan(attempt);
}

}  // namespace crtr
