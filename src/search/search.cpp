#include "search/search.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace crtr {
namespace {

constexpr std::uint32_t kEmptySlot = ~std::uint32_t{0};

std::size_t nodes_per_round(const SearchSettings& settings) {
  if (settings.algorithm == Algorithm::astar) return settings.width > 0 ? settings.width : 16;
  if (settings.algorithm == Algorithm::beam) return settings.width > 0 ? settings.width : 256;
  return 1;
}

}  // namespace

Search::Search(const Domain& domain, const Problem& problem, const SearchSettings& settings,
               Heuristic& heuristic)
    : domain_(domain),
      problem_(problem),
      settings_(settings),
      heuristic_(heuristic),
      goal_(heuristic.take_goal(problem)),
      state_size_(problem.start.size()),
      width_(nodes_per_round(settings)),
      tree_(problem.start) {
  open_.emplace(0, 0);
  if (domain.is_goal(problem, problem.start)) end(Status::solved);
}

void Search::end(Status status, std::string reason) {
  if (ended_) return;
  ended_ = true;
  result_.status = status;
  result_.reason = std::move(reason);
  result_.nodes += std::ssize(tree_);
}

bool Search::within_limits() {
  if (open_.empty()) {
    const bool proved = keeps_every_child();
    end(proved ? Status::unsolvable : Status::gave_up,
        proved ? "no reachable state is a goal" : "the search reached a dead end");
  }
  if (std::ssize(tree_) >= settings_.budget) give_up("the node budget is spent");
  const std::size_t bytes = tree_.bytes() + open_.size() * sizeof(Entry) + child_states_.size() +
                            children_.size() * sizeof(Child);
  if (static_cast<double>(bytes) > settings_.memory_mb * (1 << 20))
    give_up("the memory cap is reached");
  return !ended_;
}

float Search::priority(const Link& link) const {
  if (!uses(Algorithm::astar)) return link.estimate;
  return static_cast<float>(link.moves + settings_.weight * link.estimate);
}

std::optional<Query> Search::propose() {
  while (within_limits()) {
    pop_parents();
    if (heuristic_.rates_moves()) return ask_about_parents();
    children_.clear();
    child_states_.clear();
    for (const NodeId node : parents_) expand(node);
    keep_new_children();
    if (ended_ || children_.empty()) continue;
    distances_.resize(children_.size());
    result_.evaluated += std::ssize(children_);
    return Query{&problem_, &goal_, StateView(child_states_).first(children_.size() * state_size_),
                 distances_};
  }
  return std::nullopt;
}

void Search::pop_parents() {
  parents_.clear();
  while (parents_.size() < width_ && !open_.empty()) {
    const auto [filed_under, node] = open_.top();
    open_.pop();
    // Otherwise it was relinked since, and filed again.
    if (filed_under <= priority(tree_.link(node))) parents_.push_back(node);
  }
  result_.expanded += std::ssize(parents_);
}

void Search::expand(NodeId node) {
  const StateView state = tree_.states()[node];
  const int moves = domain_.move_count(problem_);
  child_states_.resize((children_.size() + moves) * state_size_);
  for (int move = 0; move < moves; ++move) {
    const auto child =
        std::span(child_states_).subspan(children_.size() * state_size_, state_size_);
    if (!domain_.apply(problem_, state, move, child)) continue;
    children_.push_back({hash_state(child), node, static_cast<Move>(move)});
    tree_.states().prefetch(children_.back().hash);
  }
}

/// Drops known and repeated children, and ends the search at a goal.
void Search::keep_new_children() {
  round_slots_.assign(std::bit_ceil(2 * children_.size()), kEmptySlot);
  std::size_t kept = 0;
  for (std::size_t index = 0; index < children_.size(); ++index) {
    const Child child = children_[index];
    if (const auto known = tree_.states().find(state_of(index), child.hash);
        known && !stops_at_repeat()) {
      if (uses(Algorithm::astar)) relink(*known, child);
      continue;
    }
    if (kept != index) {
      children_[kept] = child;
      std::ranges::copy(state_of(index), &child_states_[kept * state_size_]);
    }
    if (!is_first_this_round(kept)) continue;
    // Children that will all be kept are nodes from the moment they are generated.
    const std::int64_t pending = keeps_every_child() ? static_cast<std::int64_t>(kept) : 0;
    if (std::ssize(tree_) + pending >= settings_.budget) break;
    if (domain_.is_goal(problem_, state_of(kept))) {
      result_.plan = tree_.plan_to(child.parent);
      result_.plan.push_back(child.move);
      result_.nodes = pending + 1;
      return end(Status::solved);
    }
    ++kept;
  }
  children_.resize(kept);
}

bool Search::is_first_this_round(std::size_t child) {
  const std::size_t mask = round_slots_.size() - 1;
  std::size_t slot = children_[child].hash & mask;
  for (; round_slots_[slot] != kEmptySlot; slot = (slot + 1) & mask) {
    Child& earlier = children_[round_slots_[slot]];
    if (earlier.hash != children_[child].hash ||
        !std::ranges::equal(state_of(round_slots_[slot]), state_of(child))) {
      continue;
    }
    if (tree_.link(children_[child].parent).moves < tree_.link(earlier.parent).moves)
      earlier = children_[child];
    return false;
  }
  round_slots_[slot] = child;
  return true;
}

void Search::relink(NodeId node, const Child& child) {
  Link& link = tree_.link(node);
  const std::uint32_t moves = tree_.link(child.parent).moves + 1;
  if (moves >= link.moves) return;
  link = {child.parent, moves, link.estimate, child.move};
  open_.emplace(priority(link), node);
}

/// Leaves in `chosen_` the children that top-k and the beam's width let through.
void Search::choose_children() {
  chosen_.resize(children_.size());
  std::iota(chosen_.begin(), chosen_.end(), 0);
  const auto rank = [&](std::uint32_t child) { return std::pair(distances_[child], child); };
  if (settings_.top_k > 0) {
    auto kept = chosen_.begin();
    for (auto first = chosen_.begin(); first != chosen_.end();) {
      const NodeId parent = children_[*first].parent;
      const auto last = std::find_if(first, chosen_.end(),
                                     [&](auto child) { return children_[child].parent != parent; });
      const auto cut = first + std::min<std::ptrdiff_t>(settings_.top_k, last - first);
      std::ranges::partial_sort(first, cut, last, {}, rank);
      for (; first != cut; ++first) *kept++ = *first;
      first = last;
    }
    chosen_.erase(kept, chosen_.end());
  }
  if (forgets_open_nodes() && chosen_.size() > width_) {
    std::ranges::partial_sort(chosen_, chosen_.begin() + static_cast<std::ptrdiff_t>(width_), {},
                              rank);
    chosen_.resize(width_);
  }
}

void Search::accept() {
  if (heuristic_.rates_moves()) return accept_moves();
  for (float& distance : distances_) {
    if (uses(Algorithm::astar)) distance = heuristic_.to_moves(goal_, distance);
    // NaN would break the ordering, and so would 0 * infinity.
    if (!(distance < std::numeric_limits<float>::max()))
      distance = std::numeric_limits<float>::max();
  }
  choose_children();
  for (const std::uint32_t index : chosen_) {
    if (std::ssize(tree_) >= settings_.budget) return;
    const Child& child = children_[index];
    const Link link{child.parent, tree_.link(child.parent).moves + 1, distances_[index],
                    child.move};
    const auto [node, fresh] = tree_.add(state_of(index), child.hash, link);
    if (!fresh) return give_up("the best move repeats a state");
    open_.emplace(priority(link), node);
  }
}

}  // namespace crtr
