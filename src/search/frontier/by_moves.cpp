// The rounds of a Search whose heuristic rates moves.
#include <algorithm>
#include <limits>

#include "core/watch.h"
#include "search/frontier/frontier_search.h"

namespace crtr {

std::optional<Query> FrontierSearch::ask_about_parents() {
  const std::size_t moves = rules_.move_count(problem_);
  const std::size_t rated = parents_.size() * moves;
  if (!has_room(2 * parents_.size() * (state_size_ + sizeof(NodeId)) +
                rated * (2 * sizeof(float) + sizeof(Rank)) + bytes_for_nodes(rated)))
    return std::nullopt;
  parent_states_.clear();
  for (const NodeId node : parents_) {
    const StateView state = tree_.states()[node];
    parent_states_.insert(parent_states_.end(), state.begin(), state.end());
  }
  distances_.resize(rated);
  result_.evaluated += std::ssize(parents_);
  return Query{&problem_, &goal_, parent_states_, distances_, moves};
}

void FrontierSearch::accept_moves() {
  const std::size_t moves = rules_.move_count(problem_);
  ranks_.resize(distances_.size());
  for (std::uint32_t parent = 0, index = 0; parent < parents_.size(); ++parent) {
    const float so_far = tree_.link(parents_[parent]).estimate;
    for (std::size_t move = 0; move < moves; ++move, ++index) {
      // In this order `min` also replaces NaN, which would break the sorting.
      ranks_[index] =
          rank_of(std::min(std::numeric_limits<float>::max(), so_far + distances_[index]), index);
    }
  }
  kept_of_parent_.assign(parents_.size(), 0);
  const auto is_full = [&] {
    return ended_ || std::ssize(tree_) >= settings_.budget ||
           (forgets_open_nodes() && open_.size() >= width_);
  };
  // A beam has room for few of the moves, so they are sorted only as far as they are needed.
  for (std::size_t next = 0; next < ranks_.size() && !is_full();) {
    const std::size_t sorted =
        forgets_open_nodes() ? std::min(ranks_.size(), next + width_ + width_ / 2) : ranks_.size();
    sort_lowest(std::span(ranks_).subspan(next), sorted - next);
    for (; next != sorted && !is_full(); ++next) {
      check_stop_at(next);
      const std::uint32_t index = number_in(ranks_[next]);
      std::uint32_t& kept = kept_of_parent_[index / moves];
      if (settings_.top_k > 0 && std::cmp_greater_equal(kept, settings_.top_k)) continue;
      const std::size_t before = tree_.size();
      add_child(parents_[index / moves], static_cast<Move>(index % moves), rating_in(ranks_[next]));
      kept += tree_.size() - before;
    }
  }
}

void FrontierSearch::add_child(NodeId parent, Move move, float rating) {
  State& child = made_.states;
  child.resize(state_size_);
  if (!rules_.apply(problem_, tree_.states()[parent], move, child) || !within_bound(parent, move))
    return;
  const auto [node, fresh] =
      tree_.add(child, hash_state(child), {parent, cost_via(parent, move), rating, move});
  if (!fresh) {
    if (files_goals()) relink(node, parent, move);
    if (stops_at_repeat()) give_up("the best move repeats a state");
  } else if (!files_goals() && rules_.is_goal(problem_, child)) {
    succeed(node);
  } else {
    file(node);
  }
}

}  // namespace crtr
