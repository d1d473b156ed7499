// How a Search ends, and the limits that end it.
#include <algorithm>

#include "search/attempt.h"
#include "search/frontier/frontier_search.h"

namespace crtr {

void FrontierSearch::end(Status status, std::string reason) {
  if (ended_) return;
  ended_ = true;
  result_.status = status;
  result_.reason = std::move(reason);
  result_.nodes += std::ssize(tree_);
}

void FrontierSearch::succeed(NodeId goal) {
  result_.plan = tree_.plan_to(goal);
  note_detours(goal);
  end(Status::solved);
}

/// Nodes are numbered as they come. So those between two of the plan's were made while the first
/// of them waited, and held it up if they were rated better.
void FrontierSearch::note_detours(NodeId last) {
  if (settings_.detours == 0) return;
  const std::vector<NodeId> path = tree_.path_to(last);
  Rng rng(tree_.size());
  for (int tries = 0;
       tries < 8 * settings_.detours && std::ssize(result_.detours) < settings_.detours; ++tries) {
    const auto node = static_cast<NodeId>(rng.below(tree_.size()));
    const NodeId waiting = *std::prev(std::ranges::upper_bound(path, node));
    const Link& link = tree_.link(node);
    if (waiting == 0 || std::ranges::binary_search(path, NodeId{link.parent}) ||
        priority(link) >= priority(tree_.link(waiting)))
      continue;
    result_.detours.push_back(
        {tree_.copy_of(waiting), tree_.copy_of(node), link.cost - tree_.link(waiting).cost});
  }
}

void FrontierSearch::give_up(std::string reason) {
  if (ended_ || filed_goals_.empty()) return end(Status::gave_up, std::move(reason));
  succeed(std::ranges::min(
      filed_goals_, {}, [&](NodeId goal) { return std::pair(Cost{tree_.link(goal).cost}, goal); }));
}

bool FrontierSearch::within_limits() {
  if (open_.empty()) {
    const bool proved = keeps_every_child() && !missed_moves_;
    end(proved ? Status::unsolvable : Status::gave_up,
        std::string(proved ? kAllSearched : "the search reached a dead end"));
  }
  if (std::ssize(tree_) >= settings_.budget) give_up(std::string(kOutOfNodes));
  return has_room(0);
}

bool FrontierSearch::has_room(std::size_t round_bytes) {
  largest_round_ = std::max(largest_round_, round_bytes);
  // Here and in a round, a vector counts twice: as it grows, the old copy and the new both exist.
  const std::size_t bytes = tree_.bytes() + 2 * open_.size() * sizeof(Rank) + largest_round_;
  if (static_cast<double>(bytes) > settings_.memory_mb * (1 << 20))
    give_up(std::string(kOutOfMemory));
  return !ended_;
}

/// For as many of a round's `candidates` as may enter the tree.
std::size_t FrontierSearch::bytes_for_nodes(std::size_t candidates) const {
  return (forgets_open_nodes() ? std::min(candidates, width_) : candidates) *
         (state_size_ + StateStore::kMostBytesPerEntry + sizeof(Link) + 2 * sizeof(Rank));
}

}  // namespace crtr
