#pragma once

#include <limits>
#include <optional>
#include <unordered_set>
#include <vector>

#include "core/costs.h"
#include "crtr/search.h"
#include "search/frontier/ranking.h"
#include "search/tree.h"

namespace crtr {

/// One instance's search, in rounds that the caller drives: `propose` expands nodes, the caller
/// scores the children, and `accept` files them. Greedy search is a beam of width 1, and best-first
/// is A* that ignores the moves made. A heuristic that rates moves is asked about the parents
/// instead, and only the children that get into the tree are made.
class FrontierSearch {
 public:
  static constexpr Cost kNoBound = std::numeric_limits<Cost>::infinity();

  static std::size_t nodes_per_round(const SearchSettings& settings);

  /// Throws Error if the heuristic cannot rate the problem. Only plans that cost less than `bound`
  /// count.
  FrontierSearch(const Rules& rules, const Problem& problem, const SearchSettings& settings,
                 Heuristic& heuristic, Cost bound = kNoBound);

  /// The states to score next, or nothing once the search has ended.
  std::optional<Query> propose();
  void accept();

  /// Ends the search, with a plan only if it was waiting to prove one the cheapest.
  void give_up(std::string reason);
  Result& result() { return result_; }
  std::int64_t nodes() const { return std::ssize(tree_); }

 private:
  struct Child {
    std::uint64_t hash;
    NodeId parent;
    Move move;

    Child() = default;
    /// Built in place: a copy would wait for its parts to be stored.
    Child(std::uint64_t own_hash, NodeId from, Move by) : hash(own_hash), parent(from), move(by) {}
  };

  bool uses(Algorithm algorithm) const { return settings_.algorithm == algorithm; }
  bool forgets_open_nodes() const { return uses(Algorithm::greedy) || uses(Algorithm::beam); }
  bool keeps_every_child() const { return !forgets_open_nodes() && settings_.top_k == 0; }
  bool stops_at_repeat() const {
    return uses(Algorithm::greedy) && settings_.greedy_rule == GreedyRule::stop;
  }
  /// With costs, the first goal that A* meets may be dear, so it waits its turn like any node.
  bool files_goals() const { return has_costs_ && uses(Algorithm::astar); }
  StateView state_of(std::size_t child) const {
    return StateView(made_.states).subspan(child * state_size_, state_size_);
  }

  void end(Status status, std::string reason = "");
  void succeed(NodeId goal);
  void note_detours(NodeId last);
  bool within_bound(NodeId parent, Move move) const {
    return bound_ == kNoBound || is_cheaper(cost_via(parent, move), bound_);
  }
  bool within_limits();
  /// Gives up unless the memory cap has room for a round of so many bytes.
  bool has_room(std::size_t round_bytes);
  std::size_t bytes_for_nodes(std::size_t candidates) const;
  Cost cost_via(NodeId parent, Move move) const;
  void file(NodeId node);
  float priority(const Link& link) const;
  void pop_parents();
  void expand_parents();
  std::optional<Query> ask_about_parents();
  void accept_moves();
  void add_child(NodeId parent, Move move, float rating);
  void keep_new_children();
  bool is_first_this_round(std::size_t child);
  void relink(NodeId node, NodeId parent, Move move);
  void choose_children();

  const Rules& rules_;
  const Problem& problem_;
  const SearchSettings& settings_;
  const Heuristic& heuristic_;
  Goal goal_;
  std::size_t state_size_;
  std::size_t width_;
  bool has_costs_;
  Cost bound_;
  Tree tree_;
  OpenList open_;

  std::vector<NodeId> parents_;
  std::vector<std::uint8_t> parent_states_;
  std::vector<Rank> ranks_;  ///< Of the round's children, or moves.
  std::vector<Child> children_;
  Successors made_;
  std::vector<float> distances_;
  std::vector<std::uint32_t> kept_of_parent_;
  std::vector<std::uint32_t> round_slots_;

  std::size_t largest_round_ = 0;  ///< In bytes, which the buffers keep.
  std::unordered_set<NodeId> filed_goals_;
  bool missed_moves_ = false;
  bool ended_ = false;
  Result result_;
};

}  // namespace crtr
