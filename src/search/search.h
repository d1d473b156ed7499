#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "crtr/search.h"
#include "search/tree.h"

namespace crtr {

/// One instance's search, in rounds that the caller drives: `propose` expands nodes, the caller
/// scores the children, and `accept` files them. Greedy search is a beam of width 1, and best-first
/// is A* that ignores the moves made. A heuristic that rates moves is asked about the parents
/// instead, and only the children that get into the tree are made.
class Search {
 public:
  /// Throws Error if the heuristic cannot rate the problem.
  Search(const Domain& domain, const Problem& problem, const SearchSettings& settings,
         Heuristic& heuristic);

  /// The states to score next, or nothing once the search has ended.
  std::optional<Query> propose();
  void accept();

  /// Ends the search without a plan.
  void give_up(std::string reason) { end(Status::gave_up, std::move(reason)); }
  Result& result() { return result_; }

 private:
  struct Child {
    std::uint64_t hash;
    NodeId parent;
    Move move;
  };
  using Entry = std::pair<float, NodeId>;

  bool uses(Algorithm algorithm) const { return settings_.algorithm == algorithm; }
  bool forgets_open_nodes() const { return uses(Algorithm::greedy) || uses(Algorithm::beam); }
  bool keeps_every_child() const { return !forgets_open_nodes() && settings_.top_k == 0; }
  bool stops_at_repeat() const {
    return uses(Algorithm::greedy) && settings_.greedy_rule == GreedyRule::stop;
  }
  StateView state_of(std::size_t child) const {
    return StateView(child_states_).subspan(child * state_size_, state_size_);
  }

  void end(Status status, std::string reason = "");
  bool within_limits();
  float priority(const Link& link) const;
  void pop_parents();
  void expand(NodeId node);
  Query ask_about_parents();
  void accept_moves();
  void add_child(NodeId parent, Move move, float cost);
  void keep_new_children();
  bool is_first_this_round(std::size_t child);
  void relink(NodeId node, const Child& child);
  void choose_children();

  const Domain& domain_;
  const Problem& problem_;
  const SearchSettings& settings_;
  const Heuristic& heuristic_;
  Goal goal_;
  std::size_t state_size_;
  std::size_t width_;
  Tree tree_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;

  std::vector<NodeId> parents_;
  std::vector<std::uint8_t> parent_states_;
  std::vector<std::pair<float, std::uint32_t>> rated_moves_;
  std::vector<Child> children_;
  std::vector<std::uint8_t> child_states_;
  std::vector<float> distances_;
  std::vector<std::uint32_t> chosen_;
  std::vector<std::uint32_t> round_slots_;

  bool ended_ = false;
  Result result_;
};

}  // namespace crtr
