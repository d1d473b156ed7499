#include "search/shorten.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>
#include <utility>

#include "core/costs.h"
#include "core/state_store.h"
#include "core/watch.h"
#include "crtr/error.h"
#include "domain/replay.h"

namespace crtr {
namespace {

/// The cheapest way known to a state.
struct Way {
  Cost cost = std::numeric_limits<Cost>::infinity();
  NodeId parent = 0;
  Move move = 0;
};

/// A cost, how many entries came before, and a state. Of equal costs, the oldest goes first.
using Entry = std::tuple<Cost, std::uint32_t, NodeId>;

struct Edge {
  NodeId child;
  Move move;
};

/// On average, for each state.
constexpr std::size_t kKeptEdges = 3;
constexpr std::size_t kFilterBits = 32;
/// A larger budget may be far more than there are states.
constexpr std::size_t kMostReserved = 1 << 15;

/// The plan's states, and the `budget` others that are fewest moves from any of them.
class Neighbourhood {
 public:
  Neighbourhood(const Rules& rules, const Problem& problem, const Plan& plan, std::int64_t budget)
      : rules_(rules), problem_(problem), states_(problem.start.size()) {
    const std::size_t likely = std::min<std::size_t>(plan.size() + budget, kMostReserved);
    states_.reserve(likely);
    hashes_.reserve(likely);
    edges_.reserve(kKeptEdges * likely);
    for_each_state(rules, problem, plan, [&](StateView state) { add(state); });
    const std::size_t limit = states_.size() + budget;
    for (NodeId next = 0; next < states_.size() && states_.size() < limit; ++next) {
      check_stop_at(next);
      const bool keeps = next + 1 == starts_.size() && edges_.size() < kKeptEdges * limit;
      expand(next);
      for (std::size_t i = 0; i < children_.count(); ++i) {
        const NodeId child = add(child_state(i));
        if (keeps) edges_.emplace_back() = {child, children_.moves[i]};
      }
      if (keeps) starts_.push_back(edges_.size());
    }
    filter_.resize(std::bit_ceil(kFilterBits * states_.size()));
    for (const std::uint32_t hash : std::exchange(hashes_, {}))
      filter_[hash & (filter_.size() - 1)] = true;
  }

  const StateStore& states() const { return states_; }

  /// The moves from `node` that stay inside. Valid until the next call.
  std::span<const Edge> edges_from(NodeId node) {
    if (node + 1 < starts_.size())
      return std::span(edges_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
    expand(node);
    found_.clear();
    for (std::size_t i = 0; i < children_.count(); ++i) {
      // Most lead outside, which one bit tells sooner than the table does.
      const std::uint64_t hash = hash_state(child_state(i));
      if (!filter_[static_cast<std::uint32_t>(hash) & (filter_.size() - 1)]) continue;
      if (const auto child = states_.find(child_state(i), hash))
        found_.push_back({*child, children_.moves[i]});
    }
    return found_;
  }

 private:
  NodeId add(StateView state) {
    const std::uint64_t hash = hash_state(state);
    const auto [node, fresh] = states_.insert(state, hash);
    if (fresh) hashes_.push_back(static_cast<std::uint32_t>(hash));
    return node;
  }

  void expand(NodeId node) {
    children_.clear();
    rules_.expand(problem_, states_[node], children_);
  }

  StateView child_state(std::size_t index) const {
    return StateView(children_.states)
        .subspan(index * problem_.start.size(), problem_.start.size());
  }

  const Rules& rules_;
  const Problem& problem_;
  StateStore states_;
  Successors children_;
  std::vector<Edge> edges_, found_;
  std::vector<std::size_t> starts_{0};  ///< Of the first states' edges.
  std::vector<std::uint32_t> hashes_;
  std::vector<bool> filter_;
};

Plan plan_to(NodeId node, const std::vector<Way>& ways) {
  Plan plan;
  for (; node != 0; node = ways[node].parent) plan.push_back(ways[node].move);
  std::ranges::reverse(plan);
  return plan;
}

/// Dijkstra's search, which never leaves `allowed`. That begins with the start, and holds a plan.
Plan cheapest_within(const Rules& rules, const Problem& problem, Neighbourhood allowed) {
  const bool has_costs = rules.has_move_costs();
  const StateStore& states = allowed.states();
  std::vector<Way> ways(states.size());
  // A heap. With equal costs the entries come in order, and are just read from `next` on.
  std::vector<Entry> open{{0, 0, 0}};
  open.reserve(states.size());
  std::size_t next = 0;
  std::uint32_t entries = 1;
  ways[0].cost = 0;
  while (next < open.size()) {
    if (has_costs) std::ranges::pop_heap(open, std::greater());
    const auto [cost, age, node] = has_costs ? open.back() : open[next++];
    if (has_costs) open.pop_back();
    check_stop_at(age);
    if (cost > ways[node].cost) continue;
    if (rules.is_goal(problem, states[node])) return plan_to(node, ways);
    for (const auto [child, move] : allowed.edges_from(node)) {
      const Cost total = cost + (has_costs ? rules.move_cost(problem, states[node], move) : 1);
      if (total >= ways[child].cost) continue;
      ways[child] = {total, node, move};
      open.emplace_back(total, entries++, child);
      if (has_costs) std::ranges::push_heap(open, std::greater());
    }
  }
  throw Error("the domain's expand leaves out a move that its apply allows");
}

}  // namespace

std::int64_t shortener_room(const SearchSettings& settings, const Problem& problem) {
  const std::size_t per_state =
      problem.start.size() + StateStore::kMostBytesPerEntry + sizeof(Way) + 2 * sizeof(Entry) +
      2 * (kKeptEdges * sizeof(Edge) + sizeof(std::size_t)) + kFilterBits / 4;
  const double room = settings.memory_mb * (1 << 20) / static_cast<double>(per_state);
  return std::min(settings.shortener_budget(), static_cast<std::int64_t>(room));
}

void shorten_in_place(const Rules& rules, const Problem& problem, Plan& plan, std::int64_t budget) {
  plan = rules.cancel_moves(problem, plan);
  plan = cheapest_within(rules, problem, {rules, problem, plan, 0});
  while (true) {
    Plan cheaper = cheapest_within(rules, problem, {rules, problem, plan, budget});
    if (!is_cheaper(plan_cost(rules, problem, cheaper), plan_cost(rules, problem, plan))) return;
    plan = std::move(cheaper);
  }
}

Plan shorten(const Rules& rules, const Problem& problem, Plan plan, std::int64_t budget) {
  if (!rules.is_goal(problem, end_of(rules, problem, plan)))
    throw Error("the plan to shorten does not reach the goal");
  shorten_in_place(rules, problem, plan, budget);
  return plan;
}

}  // namespace crtr
