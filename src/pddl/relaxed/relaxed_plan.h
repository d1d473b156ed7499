#pragma once

#include "pddl/relaxed/graph.h"

namespace crtr::pddl {

/// The FF heuristic (Hoffmann and Nebel, 2001), on the cheapest ways by the additive one. Every
/// action counts 1. Each thread has its own.
class RelaxedPlan {
 public:
  /// Both must outlive it.
  RelaxedPlan(const Task& task, const Graph& graph);

  /// How many atoms the plan makes true, or nothing if not even the relaxation reaches the goal.
  /// The rest is about the last state for which it found a plan.
  std::optional<std::size_t> find(StateView state);

  std::span<const Node> true_nodes() const { return true_nodes_; }
  bool wants(Node node) const { return wanted_[node]; }
  std::uint32_t cost(Node node) const { return costs_[node]; }
  /// The action that makes a node true, or kNoId.
  Id action_for(Node node) const;
  /// The atoms that this needs, the dearest first.
  std::vector<Node> needs_of(Node node) const;
  std::uint64_t work() const { return work_; }

 private:
  struct Support {
    Node from;
    std::uint32_t edge;
  };

  void start_from(StateView state);
  bool spread();
  void settle(Node node, std::uint32_t cost);
  std::array<Node, 2> conditions_of(Node node) const {
    return {supports_[node].from, graph_.edges[supports_[node].edge].other};
  }
  bool is_reached_by_rule(Node node) const { return costs_[node] > 0; }

  const Task& task_;
  const Graph& graph_;
  State nothing_;
  std::vector<Change> atoms_;
  std::vector<Node> true_nodes_, open_;
  std::vector<std::uint16_t> costs_;
  std::vector<Support> supports_;
  std::vector<std::vector<Node>> buckets_;  ///< By cost.
  std::vector<bool> wanted_;
  std::uint64_t work_ = 0, next_check_ = 0;
};

}  // namespace crtr::pddl
