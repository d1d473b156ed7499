// The rounds of a Search whose heuristic rates moves.
#include <algorithm>
#include <limits>

#include "search/search.h"

namespace crtr {

Query Search::ask_about_parents() {
  parent_states_.clear();
  for (const NodeId node : parents_) {
    const StateView state = tree_.states()[node];
    parent_states_.insert(parent_states_.end(), state.begin(), state.end());
  }
  const std::size_t moves = domain_.move_count(problem_);
  distances_.resize(parents_.size() * moves);
  result_.evaluated += std::ssize(parents_);
  return {&problem_, &goal_, parent_states_, distances_, moves};
}

void Search::accept_moves() {
  const std::size_t moves = domain_.move_count(problem_);
  rated_moves_.clear();
  for (std::uint32_t index = 0; index < distances_.size();) {
    const float so_far = tree_.link(parents_[index / moves]).estimate;
    for (std::size_t move = 0; move < moves; ++move, ++index) {
      // In this order `min` also replaces NaN, which would break the sorting.
      rated_moves_.emplace_back(
          std::min(std::numeric_limits<float>::max(), so_far + distances_[index]), index);
    }
  }
  chosen_.assign(parents_.size(), 0);
  const auto is_full = [&] {
    return ended_ || std::ssize(tree_) >= settings_.budget ||
           (forgets_open_nodes() && open_.size() >= width_);
  };
  // A beam has room for few of the moves, so they are sorted only as far as they are needed.
  for (auto next = rated_moves_.begin(); next != rated_moves_.end() && !is_full();) {
    const auto sorted = next + std::min<std::ptrdiff_t>(rated_moves_.end() - next,
                                                        forgets_open_nodes() ? width_ + width_ / 2
                                                                             : rated_moves_.size());
    std::nth_element(next, sorted - 1, rated_moves_.end());
    std::sort(next, sorted);
    for (; next != sorted && !is_full(); ++next) {
      const auto [cost, index] = *next;
      std::uint32_t& kept = chosen_[index / moves];
      if (settings_.top_k > 0 && std::cmp_greater_equal(kept, settings_.top_k)) continue;
      const std::size_t before = tree_.size();
      add_child(parents_[index / moves], static_cast<Move>(index % moves), cost);
      kept += tree_.size() - before;
    }
  }
}

void Search::add_child(NodeId parent, Move move, float cost) {
  child_states_.resize(state_size_);
  if (!domain_.apply(problem_, tree_.states()[parent], move, child_states_)) return;
  const Link link{parent, tree_.link(parent).moves + 1, cost, move};
  const auto [node, fresh] = tree_.add(child_states_, hash_state(child_states_), link);
  if (!fresh) {
    if (stops_at_repeat()) give_up("the best move repeats a state");
  } else if (domain_.is_goal(problem_, child_states_)) {
    result_.plan = tree_.plan_to(node);
    end(Status::solved);
  } else {
    open_.emplace(priority(link), node);
  }
}

}  // namespace crtr
