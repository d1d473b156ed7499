#include "search/frontier/frontier_search.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/watch.h"

namespace crtr {
namespace {

constexpr std::uint32_t kEmptySlot = ~std::uint32_t{0};

}  // namespace

std::size_t FrontierSearch::nodes_per_round(const SearchSettings& settings) {
  if (settings.algorithm == Algorithm::astar) return settings.width > 0 ? settings.width : 16;
  if (settings.algorithm == Algorithm::beam) return settings.width > 0 ? settings.width : 256;
  return 1;
}

FrontierSearch::FrontierSearch(const Rules& rules, const Problem& problem,
                               const SearchSettings& settings, Heuristic& heuristic, Cost bound)
    : rules_(rules),
      problem_(problem),
      settings_(settings),
      heuristic_(heuristic),
      goal_(heuristic.take_goal(problem)),
      state_size_(problem.start.size()),
      width_(nodes_per_round(settings)),
      has_costs_(rules.has_move_costs()),
      bound_(bound),
      tree_(problem.start) {
  open_.push(rank_of(0, 0));
  if (rules.is_goal(problem, problem.start)) end(Status::solved);
}

Cost FrontierSearch::cost_via(NodeId parent, Move move) const {
  return tree_.link(parent).cost +
         (has_costs_ ? rules_.move_cost(problem_, tree_.states()[parent], move) : 1);
}

float FrontierSearch::priority(const Link& link) const {
  if (!uses(Algorithm::astar)) return link.estimate;
  return static_cast<float>(link.cost + settings_.weight * link.estimate);
}

void FrontierSearch::file(NodeId node) {
  if (files_goals() && rules_.is_goal(problem_, tree_.states()[node])) {
    filed_goals_.insert(node);
    tree_.link(node).estimate = 0;
  }
  open_.push(rank_of(priority(tree_.link(node)), node));
}

std::optional<Query> FrontierSearch::propose() {
  while (within_limits()) {
    check_stop();
    pop_parents();
    if (parents_.empty()) continue;
    if (heuristic_.rates_moves()) return ask_about_parents();
    expand_parents();
    if (!ended_) keep_new_children();
    if (ended_ || children_.empty()) continue;
    distances_.resize(children_.size());
    result_.evaluated += std::ssize(children_);
    return Query{&problem_, &goal_, StateView(made_.states).first(children_.size() * state_size_),
                 distances_};
  }
  return std::nullopt;
}

void FrontierSearch::pop_parents() {
  parents_.clear();
  while (parents_.size() < width_ && !open_.empty()) {
    check_stop_at(parents_.size());
    const NodeId node = number_in(open_.top());
    // Otherwise it was relinked since, and filed again.
    const bool current = rating_in(open_.top()) <= priority(tree_.link(node));
    if (current && files_goals() && filed_goals_.contains(node)) {
      // The nodes ahead of it in this round may yet lead to a cheaper goal.
      if (parents_.empty()) succeed(node);
      break;
    }
    open_.pop();
    if (current) parents_.push_back(node);
  }
  result_.expanded += std::ssize(parents_);
}

void FrontierSearch::expand_parents() {
  // Beside the child: its distance, its rank, and up to four of `round_slots_`.
  const std::size_t per_child =
      2 * (state_size_ + sizeof(Move) + sizeof(Child)) + 7 * sizeof(float);
  children_.clear();
  made_.clear();
  for (std::size_t i = 0; i < parents_.size(); ++i) {
    check_stop_at(i);
    rules_.expand(problem_, tree_.states()[parents_[i]], made_);
    missed_moves_ |= made_.partial;
    for (std::size_t child = children_.size(); child < made_.count(); ++child) {
      const std::uint64_t hash = hash_state(state_of(child));
      children_.emplace_back(hash, parents_[i], made_.moves[child]);
      tree_.states().prefetch(hash);
    }
    if (!has_room(children_.size() * per_child + bytes_for_nodes(children_.size()))) return;
  }
}

/// Drops known and repeated children, and ends the search at a goal.
void FrontierSearch::keep_new_children() {
  round_slots_.assign(std::bit_ceil(2 * children_.size()), kEmptySlot);
  std::size_t kept = 0;
  for (std::size_t index = 0; index < children_.size(); ++index) {
    check_stop_at(index);
    const Child child = children_[index];
    if (!within_bound(child.parent, child.move)) continue;
    if (const auto known = tree_.states().find(state_of(index), child.hash);
        known && !stops_at_repeat()) {
      if (uses(Algorithm::astar)) relink(*known, child.parent, child.move);
      continue;
    }
    if (kept != index) {
      children_[kept] = child;
      std::ranges::copy(state_of(index), &made_.states[kept * state_size_]);
    }
    if (!is_first_this_round(kept)) continue;
    // Children that will all be kept are nodes from the moment they are generated.
    const std::int64_t pending = keeps_every_child() ? static_cast<std::int64_t>(kept) : 0;
    if (std::ssize(tree_) + pending >= settings_.budget) break;
    if (!files_goals() && rules_.is_goal(problem_, state_of(kept))) {
      result_.plan = tree_.plan_to(child.parent);
      result_.plan.push_back(child.move);
      note_detours(child.parent);
      result_.nodes = pending + 1;
      return end(Status::solved);
    }
    ++kept;
  }
  children_.resize(kept);
}

bool FrontierSearch::is_first_this_round(std::size_t child) {
  const std::size_t mask = round_slots_.size() - 1;
  std::size_t slot = children_[child].hash & mask;
  for (; round_slots_[slot] != kEmptySlot; slot = (slot + 1) & mask) {
    Child& earlier = children_[round_slots_[slot]];
    if (earlier.hash != children_[child].hash ||
        !std::ranges::equal(state_of(round_slots_[slot]), state_of(child))) {
      continue;
    }
    const Child& later = children_[child];
    if (cost_via(later.parent, later.move) < cost_via(earlier.parent, earlier.move))
      earlier = later;
    return false;
  }
  round_slots_[slot] = child;
  return true;
}

void FrontierSearch::relink(NodeId node, NodeId parent, Move move) {
  Link& link = tree_.link(node);
  const Cost cost = cost_via(parent, move);
  if (!is_cheaper(cost, link.cost)) return;
  link = {parent, cost, link.estimate, move};
  open_.push(rank_of(priority(link), node));
}

/// Leaves in `ranks_` the children that top-k and the beam's width let through.
void FrontierSearch::choose_children() {
  ranks_.resize(children_.size());
  for (std::uint32_t child = 0; child < ranks_.size(); ++child)
    ranks_[child] = rank_of(distances_[child], child);
  if (settings_.top_k > 0) {
    std::size_t kept = 0;
    for (std::size_t first = 0, last = 0; first < children_.size(); first = last) {
      while (last < children_.size() && children_[last].parent == children_[first].parent) ++last;
      const std::size_t count = std::min<std::size_t>(settings_.top_k, last - first);
      sort_lowest(std::span(ranks_).subspan(first, last - first), count);
      for (std::size_t i = first; i < first + count; ++i) ranks_[kept++] = ranks_[i];
    }
    ranks_.resize(kept);
  }
  if (forgets_open_nodes() && ranks_.size() > width_) {
    sort_lowest(ranks_, width_);
    ranks_.resize(width_);
  }
}

void FrontierSearch::accept() {
  if (heuristic_.rates_moves()) return accept_moves();
  // The states of a beam are equally many moves deep, but those moves may have cost more or less.
  const bool adds_cost = has_costs_ && forgets_open_nodes();
  for (std::size_t child = 0; child < distances_.size(); ++child) {
    float& distance = distances_[child];
    if (uses(Algorithm::astar) || adds_cost) distance = heuristic_.to_moves(goal_, distance);
    if (adds_cost)
      distance += static_cast<float>(cost_via(children_[child].parent, children_[child].move));
    // NaN would break the ordering, and so would 0 * infinity.
    if (!(distance < std::numeric_limits<float>::max()))
      distance = std::numeric_limits<float>::max();
  }
  choose_children();
  for (const Rank rank : ranks_) {
    if (std::ssize(tree_) >= settings_.budget) return;
    const std::uint32_t index = number_in(rank);
    const Child& child = children_[index];
    check_stop_at(tree_.size());
    const Link link{child.parent, cost_via(child.parent, child.move), distances_[index],
                    child.move};
    const auto [node, fresh] = tree_.add(state_of(index), child.hash, link);
    if (!fresh) return give_up("the best move repeats a state");
    file(node);
  }
}

}  // namespace crtr
