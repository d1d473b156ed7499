#include "search/shorten.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <tuple>

#include "core/state_store.h"
#include "core/watch.h"
#include "crtr/error.h"

namespace crtr {
namespace {

/// The cheapest way known to a state.
struct Way {
  std::uint64_t cost = std::numeric_limits<std::uint64_t>::max();
  NodeId parent = 0;
  Move move = 0;
};

/// A cost, how many entries came before, and a state. Of equal costs, the oldest goes first.
using Entry = std::tuple<std::uint64_t, std::uint32_t, NodeId>;

/// The plan's states, and the `budget` others that are fewest moves from any of them.
StateStore surroundings(const Domain& domain, const Problem& problem, const Plan& plan,
                        std::int64_t budget) {
  StateStore near(problem.start.size());
  for (const State& state : replay(domain, problem, plan)) near.insert(state);
  const std::size_t limit = near.size() + budget;
  Successors children;
  for (NodeId next = 0; next < near.size() && near.size() < limit; ++next) {
    check_stop_at(next);
    children.clear();
    domain.expand(problem, near[next], children);
    for (std::size_t i = 0; i < children.count(); ++i) near.insert(children.state(i));
  }
  return near;
}

Plan plan_to(NodeId node, const std::vector<Way>& ways) {
  Plan plan;
  for (; node != 0; node = ways[node].parent) plan.push_back(ways[node].move);
  std::ranges::reverse(plan);
  return plan;
}

/// Dijkstra's search, which never leaves `allowed`. That begins with the start, and holds a plan.
Plan cheapest_within(const Domain& domain, const Problem& problem, const StateStore& allowed) {
  const bool has_costs = domain.has_move_costs();
  std::vector<Way> ways(allowed.size());
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  std::uint32_t entries = 0;
  ways[0].cost = 0;
  open.emplace(0, entries++, 0);
  Successors children;
  while (!open.empty()) {
    const auto [cost, age, node] = open.top();
    open.pop();
    check_stop_at(age);
    if (cost > ways[node].cost) continue;
    if (domain.is_goal(problem, allowed[node])) return plan_to(node, ways);
    children.clear();
    domain.expand(problem, allowed[node], children);
    for (std::size_t i = 0; i < children.count(); ++i) {
      const auto child = allowed.find(children.state(i), hash_state(children.state(i)));
      if (!child) continue;
      const Move move = children.moves[i];
      const std::uint64_t total =
          cost + (has_costs ? domain.move_cost(problem, allowed[node], move) : 1);
      if (total >= ways[*child].cost) continue;
      ways[*child] = {total, node, move};
      open.emplace(total, entries++, *child);
    }
  }
  throw Error("the domain's expand leaves out a move that its apply allows");
}

}  // namespace

std::int64_t shortener_room(const SearchSettings& settings, const Problem& problem) {
  const std::size_t per_state =
      problem.start.size() + StateStore::kMostBytesPerEntry + sizeof(Way) + 2 * sizeof(Entry);
  const double room = settings.memory_mb * (1 << 20) / static_cast<double>(per_state);
  return std::min(settings.shortener_budget(), static_cast<std::int64_t>(room));
}

Plan shorten(const Domain& domain, const Problem& problem, Plan plan, std::int64_t budget) {
  if (!domain.is_goal(problem, end_of(domain, problem, plan)))
    throw Error("the plan to shorten does not reach the goal");
  plan = domain.cancel_moves(problem, std::move(plan));
  plan = cheapest_within(domain, problem, surroundings(domain, problem, plan, 0));
  while (true) {
    Plan cheaper = cheapest_within(domain, problem, surroundings(domain, problem, plan, budget));
    if (plan_cost(domain, problem, cheaper) == plan_cost(domain, problem, plan)) return plan;
    plan = std::move(cheaper);
  }
}

}  // namespace crtr
