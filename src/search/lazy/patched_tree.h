#pragma once

#include "core/key_table.h"
#include "core/state_store.h"

namespace crtr {

/// A Tree for states that may be large, and that differ little from their parents. Most are kept
/// as the words in which they differ from a *frame*, which is an earlier state that is kept whole.
class PatchedTree {
 public:
  explicit PatchedTree(StateView start);

  std::size_t size() const { return nodes_.size(); }
  std::size_t bytes() const;
  NodeId parent(NodeId node) const { return nodes_.row(node)->parent; }
  /// Valid until the next call of this or of `add`.
  StateView state(NodeId node) const;
  State copy_of(NodeId node) const {
    const StateView view = state(node);
    return {view.begin(), view.end()};
  }
  /// The state's node, and whether it is new. A known state keeps its parent.
  std::pair<NodeId, bool> add(StateView state, NodeId parent, Move move);

  /// The nodes on the way from the start, which is node 0, with both ends.
  std::vector<NodeId> path_to(NodeId node) const;
  Plan plan_to(NodeId node) const;

 private:
  struct Node {
    std::uint64_t first_patch = 0;
    NodeId parent = 0;
    std::uint32_t frame = 0;
    std::uint16_t patches = 0;
    Move move = 0;
  };
  struct [[gnu::packed]] Patch {
    std::uint32_t word;
    std::uint64_t bytes;
  };

  std::uint32_t add_frame(StateView state);
  bool find_patches(StateView state, std::uint32_t frame);

  std::size_t state_size_, words_, most_patches_;
  Arena<Node> nodes_;
  Arena<std::uint64_t> frames_;
  Arena<Patch> patches_;
  KeyTable<NodeId> known_;
  std::vector<Patch> found_;
  mutable std::vector<std::uint64_t> shown_;
  mutable NodeId shown_node_ = 0;
};

}  // namespace crtr
