#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "crtr/guidance.h"
#include "crtr/reviser.h"
#include "crtr/search.h"
#include "search/lazy/patched_tree.h"
#include "search/lazy/rater.h"

namespace crtr {

/// One best-first search in which a child waits as its parent and a move. It is stored only when
/// its turn comes, so a state may have thousands.
class SubSearch {
 public:
  SubSearch(const Rules& rules, const Problem& problem);
  SubSearch(const SubSearch&) = delete;
  SubSearch& operator=(const SubSearch&) = delete;
  virtual ~SubSearch() = default;

  /// Does a little more, and returns false if there is nothing left to try.
  virtual bool step() = 0;
  virtual std::size_t bytes() const = 0;
  /// Whether the others may well find a plan when it has nothing left.
  virtual bool may_end_alone() const { return false; }

  const PatchedTree& tree() const { return tree_; }
  std::int64_t nodes() const { return std::ssize(tree_) + nodes_apart_; }
  /// A guess at the share of the way that it has come.
  double done() const { return done_; }
  bool was_rated(NodeId node) const { return was_rated_[node]; }
  std::optional<NodeId> goal() const { return goal_; }
  /// Whether having nothing left proves that there is no plan.
  bool is_complete() const { return !missed_moves_; }
  std::int64_t expanded() const { return expanded_count_; }
  std::int64_t evaluated() const { return evaluated_; }
  /// In a LookaheadHeuristic's units: in all, and since its estimate last reached a new low.
  std::uint64_t work() const { return work_; }
  std::uint64_t idle_work() const { return work_ - work_at_progress_; }

 protected:
  /// The children of `parent` by the moves from `move` up to `end`, or with none, `parent` itself.
  struct Entry {
    float rating = 0;
    NodeId parent = 0;
    std::uint32_t move = 0, end = 0;

    auto operator<=>(const Entry&) const = default;
  };
  using Queue = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

  /// Valid until the tree is next used.
  StateView state_of(NodeId node) const { return tree_.state(node); }
  /// Takes the first child in `queue`, and returns it if it is to be expanded.
  std::optional<NodeId> take(Queue& queue);
  /// Adds the states on the way, and returns the last.
  NodeId follow(NodeId from, const Plan& plan);
  /// Returns whether it is the lowest so far.
  bool note_estimate(NodeId node, float estimate);
  float lowest() const { return lowest_; }
  void add_work(std::uint64_t work, std::size_t evaluated = 0);
  void note_done(double share) { done_ = std::max(done_, share); }
  /// The same from anything that falls to 0 on the way, and is first noted at the start.
  void note_left(double left);
  /// What it has done since the last call.
  void take_work_of(const Rater& rater);
  /// For one that is not in the tree.
  void count_node_apart() { ++nodes_apart_; }
  void note_missed_moves() { missed_moves_ = true; }
  /// A vector counts twice: as it grows, the old copy and the new both exist.
  std::size_t bytes_with(std::size_t entries) const {
    return tree_.bytes() + 2 * entries * sizeof(Entry);
  }

  const Rules& rules() const { return rules_; }
  const Problem& problem() const { return problem_; }

 private:
  std::optional<NodeId> reach(NodeId parent, Move move);

  const Rules& rules_;
  const Problem& problem_;
  PatchedTree tree_;
  State child_;
  std::vector<bool> expanded_{false}, was_rated_{false};
  std::optional<NodeId> goal_;
  float lowest_;
  double done_ = 0;
  std::optional<double> left_at_first_;
  bool missed_moves_ = false;
  std::int64_t expanded_count_ = 0, evaluated_ = 0, nodes_apart_ = 0;
  std::uint64_t work_ = 0, work_at_progress_ = 0, raters_work_ = 0;
};

/// Follows the lookahead heuristic alone, in turns among all moves, its preferred moves and
/// lookahead plans, and the moves of states that have something new.
std::unique_ptr<SubSearch> lookahead_search(const Rules& rules, const Problem& problem,
                                            LookaheadHeuristic& lookahead);

/// Follows the slope downhill, and never looks back but to a few states of its path. Where it finds
/// no way down, it takes a lookahead plan that reaches one more part of the goal.
std::unique_ptr<SubSearch> hasty_search(const Rules& rules, const Problem& problem, Scout& scout,
                                        Slope slope, LookaheadHeuristic& lookahead);
/// Follows the slope downhill. Where it finds no way down, it also rates the ends of the lookahead
/// heuristic's plans, if there is a lookahead heuristic.
std::unique_ptr<SubSearch> downhill_search(const Rules& rules, const Problem& problem, Scout& scout,
                                           Slope slope, LookaheadHeuristic* lookahead);
/// Has the reviser build a plan.
std::unique_ptr<SubSearch> building_search(const Rules& rules, const Problem& problem,
                                           std::unique_ptr<Reviser> reviser);

}  // namespace crtr
