#include "core/stopwatch.h"
#include "core/watch.h"
#include "crtr/search.h"
#include "search/tree.h"

namespace crtr {

Result breadth_first(const Rules& rules, const Problem& problem, std::int64_t budget) {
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
  if (rules.is_goal(problem, problem.start)) return ended(Status::solved, "");
  Successors children;
  bool missed_moves = false;
  for (NodeId parent = 0; parent < tree.size(); ++parent) {
    check_stop_at(parent);
    ++result.expanded;
    children.clear();
    rules.expand(problem, tree.states()[parent], children);
    missed_moves |= children.partial;
    for (std::size_t i = 0; i < children.count(); ++i) {
      if (std::ssize(tree) >= budget) return ended(Status::gave_up, "the node budget is spent");
      const StateView child = children.state(i);
      const auto [node, fresh] =
          tree.add(child, hash_state(child), {.parent = parent, .move = children.moves[i]});
      if (!fresh || !rules.is_goal(problem, child)) continue;
      result.plan = tree.plan_to(node);
      result.cost = plan_cost(rules, problem, result.plan);
      return ended(Status::solved, "");
    }
  }
  if (missed_moves) return ended(Status::gave_up, "the search reached a dead end");
  return ended(Status::unsolvable, "no reachable state is a goal");
}

}  // namespace crtr
