#include "core/stopwatch.h"
#include "crtr/search.h"
#include "search/tree.h"

namespace crtr {

Result breadth_first(const Domain& domain, const Problem& problem, std::int64_t budget) {
  const Stopwatch clock;
  Tree tree(problem.start);
  Result result;
  const auto ended = [&](Status status, const char* reason) {
    result.status = status;
    result.reason = reason;
    result.nodes = std::ssize(tree);
    result.seconds = clock.seconds();
    return result;
  };
  if (domain.is_goal(problem, problem.start)) return ended(Status::solved, "");
  const int moves = domain.move_count(problem);
  State child = problem.start;
  for (NodeId parent = 0; parent < tree.size(); ++parent) {
    ++result.expanded;
    for (int move = 0; move < moves; ++move) {
      if (!domain.apply(problem, tree.states()[parent], move, child)) continue;
      if (std::ssize(tree) >= budget) return ended(Status::gave_up, "the node budget is spent");
      const auto [node, fresh] =
          tree.add(child, hash_state(child), {.parent = parent, .move = static_cast<Move>(move)});
      if (!fresh || !domain.is_goal(problem, child)) continue;
      result.plan = tree.plan_to(node);
      return ended(Status::solved, "");
    }
  }
  return ended(Status::unsolvable, "no reachable state is a goal");
}

}  // namespace crtr
