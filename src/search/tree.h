#pragma once

#include <algorithm>
#include <cstdint>

#include "core/state_store.h"

namespace crtr {

/// How a state was reached. Packed, since there may be a billion.
struct [[gnu::packed]] Link {
  NodeId parent = 0;
  Cost cost = 0;  ///< From the start.
  float estimate = 0;
  Move move = 0;
};

/// The states found so far, each with its way back to the start, which is node 0.
class Tree {
 public:
  explicit Tree(StateView start) : states_(start.size()) { add(start, hash_state(start), {}); }

  const StateStore& states() const { return states_; }
  std::size_t size() const { return states_.size(); }
  std::size_t bytes() const { return states_.bytes() + links_.bytes(); }
  Link& link(NodeId node) const { return *links_.row(node); }

  /// The state's node, and whether it is new. A known state keeps its link.
  std::pair<NodeId, bool> add(StateView state, std::uint64_t hash, const Link& link) {
    const auto added = states_.insert(state, hash);
    if (added.second) *links_.add() = link;
    return added;
  }

  State copy_of(NodeId node) const { return {states_[node].begin(), states_[node].end()}; }

  /// The nodes on the way, with both ends, in the order of their numbers.
  std::vector<NodeId> path_to(NodeId node) const {
    std::vector<NodeId> path{node};
    while (path.back() != 0) path.push_back(NodeId{link(path.back()).parent});
    std::ranges::sort(path);
    return path;
  }

  Plan plan_to(NodeId node) const {
    Plan plan;
    for (; node != 0; node = link(node).parent) plan.push_back(Move{link(node).move});
    std::ranges::reverse(plan);
    return plan;
  }

 private:
  StateStore states_;
  Arena<Link> links_;
};

}  // namespace crtr
