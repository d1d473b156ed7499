#include "crtr/error.h"
#include "crtr/search.h"
#include "search/tree.h"

namespace crtr {
namespace {

/// Calls `visit(move, child)` for each legal move.
template <class Visit>
void for_each_child(const Domain& domain, const Problem& problem, StateView state, State& child,
                    const Visit& visit) {
  const int moves = domain.move_count(problem);
  for (int move = 0; move < moves; ++move) {
    if (domain.apply(problem, state, move, child)) visit(static_cast<Move>(move), child);
  }
}

/// The plan's states, and the `budget` others that are fewest moves from any of them.
StateStore surroundings(const Domain& domain, const Problem& problem, const Plan& plan,
                        std::int64_t budget) {
  StateStore near(problem.start.size());
  for (const State& state : replay(domain, problem, plan)) near.insert(state);
  const std::size_t limit = near.size() + budget;
  State buffer = problem.start;
  for (NodeId next = 0; next < near.size() && near.size() < limit; ++next) {
    for_each_child(domain, problem, near[next], buffer,
                   [&](Move /*move*/, StateView child) { near.insert(child); });
  }
  return near;
}

/// Breadth-first search that never leaves `allowed`, which holds a solution.
Plan shortest_within(const Domain& domain, const Problem& problem, const StateStore& allowed) {
  Tree tree(problem.start);
  State buffer = problem.start;
  NodeId next = 0;
  for (; !domain.is_goal(problem, tree.states()[next]); ++next) {
    for_each_child(domain, problem, tree.states()[next], buffer, [&](Move move, StateView child) {
      const std::uint64_t hash = hash_state(child);
      if (allowed.find(child, hash)) tree.add(child, hash, {.parent = next, .move = move});
    });
  }
  return tree.plan_to(next);
}

}  // namespace

Plan shorten(const Domain& domain, const Problem& problem, Plan plan, std::int64_t budget) {
  if (!domain.is_goal(problem, replay(domain, problem, plan).back())) {
    throw Error("the plan to shorten does not reach the goal");
  }
  plan = domain.cancel_moves(problem, std::move(plan));
  plan = shortest_within(domain, problem, surroundings(domain, problem, plan, 0));
  while (true) {
    Plan shorter = shortest_within(domain, problem, surroundings(domain, problem, plan, budget));
    if (shorter.size() == plan.size()) return plan;
    plan = std::move(shorter);
  }
}

}  // namespace crtr
