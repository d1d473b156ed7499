#include "pddl/relaxed/relaxed_plan.h"

#include <algorithm>

#include "core/watch.h"

namespace crtr::pddl {
namespace {

/// Sums can double at each step, and stop growing here.
constexpr std::uint32_t kHighestCost = 1 << 14;
constexpr std::uint16_t kUnreached = 0xffff;
constexpr std::uint64_t kWorkPerNode = 12;
constexpr std::uint64_t kWorkPerEdge = 2;
constexpr std::uint64_t kWorkBetweenChecks = 1'000'000;

}  // namespace

RelaxedPlan::RelaxedPlan(const Task& task, const Graph& graph)
    : task_(task), graph_(graph), nothing_(task.layout.size()), supports_(graph.size()) {}

void RelaxedPlan::start_from(StateView state) {
  task_.layout.compare(nothing_, state, atoms_);
  true_nodes_.assign(1, kAlways);
  for (const Change& atom : atoms_) {
    if (const Node* node = graph_.node_of.find(atom.key())) true_nodes_.push_back(*node);
  }
  for (const Node node : graph_.negations) {
    if (graph_.meanings[node].holds_in(state)) true_nodes_.push_back(node);
  }
  costs_.assign(graph_.size(), kUnreached);
  for (const Node node : true_nodes_) costs_[node] = 0;
  buckets_.resize(std::max<std::size_t>(buckets_.size(), 1));
  for (std::vector<Node>& bucket : buckets_) bucket.clear();
  buckets_[0] = true_nodes_;
  work_ += graph_.size() / 4 + 2 * kWorkPerNode * atoms_.size();
}

void RelaxedPlan::settle(Node node, std::uint32_t cost) {
  const std::uint32_t first = graph_.starts[node];
  const std::uint32_t end = graph_.starts[node + 1];
  work_ += kWorkPerNode + kWorkPerEdge * (end - first);
  if (work_ >= next_check_) {
    next_check_ = work_ + kWorkBetweenChecks;
    check_stop();
  }
  std::uint16_t* const costs = costs_.data();
  const Graph::Edge* const edges = graph_.edges.data();
  for (std::uint32_t edge = first; edge < end; ++edge) {
    const auto [other, head] = edges[edge];
    // A dearer condition comes to this rule in its own turn.
    if (costs[other] > cost) continue;
    const std::uint32_t total = std::min(cost + costs[other] + graph_.costs[head], kHighestCost);
    if (total >= costs[head]) continue;
    costs[head] = total;
    supports_[head] = {node, edge};
    if (total >= buckets_.size()) buckets_.resize(total + 1);
    buckets_[total].push_back(head);
  }
}

/// Returns whether every goal is reached.
bool RelaxedPlan::spread() {
  auto goal = graph_.goals.begin();
  for (std::uint32_t cost = 0; cost < buckets_.size(); ++cost) {
    // What is left to settle could lower no goal, other than by a rule that costs nothing.
    while (goal != graph_.goals.end() && costs_[*goal] <= cost + graph_.costs[*goal]) ++goal;
    if (goal == graph_.goals.end()) return true;
    // The bucket grows meanwhile.
    for (std::size_t i = 0; i < buckets_[cost].size(); ++i) {  // NOLINT(modernize-loop-convert)
      if (const Node node = buckets_[cost][i]; costs_[node] == cost) settle(node, cost);
    }
  }
  return std::all_of(goal, graph_.goals.end(),
                     [&](Node node) { return costs_[node] < kUnreached; });
}

std::optional<std::size_t> RelaxedPlan::find(StateView state) {
  start_from(state);
  if (!spread()) return std::nullopt;
  wanted_.assign(graph_.size(), false);
  std::size_t atoms = 0;
  for (open_ = graph_.goals; !open_.empty();) {
    const Node node = open_.back();
    open_.pop_back();
    if (!is_reached_by_rule(node) || wanted_[node]) continue;
    wanted_[node] = true;
    atoms += graph_.costs[node];
    for (const Node condition : conditions_of(node)) open_.push_back(condition);
  }
  return atoms;
}

Id RelaxedPlan::action_for(Node node) const {
  return is_reached_by_rule(node) ? graph_.actions[supports_[node].edge] : kNoId;
}

std::vector<Node> RelaxedPlan::needs_of(Node node) const {
  std::vector<Node> needs;
  std::vector<Node> open(is_reached_by_rule(node) ? 1 : 0, node);
  while (!open.empty()) {
    const auto conditions = conditions_of(open.back());
    open.pop_back();
    for (const Node condition : conditions) {
      if (graph_.meanings[condition].predicate != kNoId)
        needs.push_back(condition);
      else if (is_reached_by_rule(condition))
        open.push_back(condition);
    }
  }
  std::ranges::stable_sort(needs, std::greater(), [&](Node need) { return costs_[need]; });
  return needs;
}

}  // namespace crtr::pddl
