#include "puzzles/sokoban/push_solver.h"

#include <algorithm>
#include <queue>

#include "core/state_store.h"
#include "core/watch.h"
#include "puzzles/sokoban/level.h"

namespace crtr::sokoban {
namespace {

/// Moves counted for each push still needed. A push takes about three, with the walk to it.
constexpr int kMovesPerPush = 4;
constexpr std::size_t kNodesPerBox = 2500;
/// Above this many boxes an estimate by matching costs more than it saves.
constexpr std::size_t kMostBoxesMatched = 32;

class PushSolver {
 public:
  explicit PushSolver(const Problem& level)
      : level_(level),
        nearest_(push_distances(level, targets_of(level))),
        walks_(level),
        states_(level.start.size()) {
    const std::vector<int> targets = targets_of(level);
    if (targets.size() > kMostBoxesMatched) return;
    for (const int target : targets) to_target_.push_back(push_distances(level, {target}));
  }

  std::optional<Plan> solve() {
    boxes_ = boxes_of(level_.start);
    add(level_.start, {});
    while (!open_.empty() && states_.size() < kNodesPerBox * boxes_.size()) {
      const NodeId node = open_.top().second;
      open_.pop();
      if (nodes_[node].expanded) continue;
      check_stop_at(node);
      nodes_[node].expanded = true;
      load(node);
      if (std::ranges::all_of(boxes_, [&](int box) { return nearest_[box] == 0; })) {
        return plan_to(node);
      }
      expand(node);
    }
    return std::nullopt;
  }

 private:
  struct Node {
    NodeId parent = 0;
    int moves = 0;
    Move direction = 0;
    bool expanded = false;
  };
  using Entry = std::pair<int, NodeId>;

  void load(NodeId node) {
    const StateView state = states_[node];
    for (std::size_t i = 0; i < boxes_.size(); ++i) boxes_[i] = cell_at(state, i + 1);
    walks_.explore(cell_at(state, 0), boxes_);
  }

  void expand(NodeId node) {
    for (std::size_t box = 0; box < boxes_.size(); ++box) {
      const int from = boxes_[box];
      for (Move direction = 0; direction < kDirections; ++direction) {
        const int step = offset(level_, direction);
        if (!walks_.reaches(from - step) || !walks_.is_free(from + step)) continue;
        if (nearest_[from + step] == kUnreachable || freezes(from, from + step)) continue;
        boxes_[box] = from + step;
        const int moves = nodes_[node].moves + walks_.steps_to(from - step) + 1;
        add(make_state(from, boxes_), {node, moves, direction});
        boxes_[box] = from;
      }
    }
  }

  /// Whether the push completes a 2x2 block of walls and boxes with a box off its target.
  bool freezes(int from, int to) const {
    const auto solid = [&](int cell) { return cell != from && !walks_.is_free(cell); };
    const auto astray = [&](int cell) { return level_.context[cell] == kFloor; };
    for (const int down : {-level_.cols, level_.cols}) {
      for (const int across : {-1, 1}) {
        const std::array others{to + down, to + across, to + down + across};
        if (std::ranges::all_of(others, solid) &&
            (astray(to) || std::ranges::any_of(others, astray))) {
          return true;
        }
      }
    }
    return false;
  }

  /// The larger of two bounds: every box needs a target, and every target a box.
  int pushes_left() const {
    int by_box = 0;
    for (const int box : boxes_) by_box += nearest_[box];
    int by_target = 0;
    for (const std::vector<int>& pushes : to_target_) {
      int fewest = kUnreachable;
      for (const int box : boxes_) fewest = std::min(fewest, pushes[box]);
      by_target += fewest;
    }
    return std::max(by_box, by_target);
  }

  void add(StateView state, const Node& node) {
    const int pushes = pushes_left();
    if (pushes >= kUnreachable) return;
    const auto [id, fresh] = states_.insert(state);
    if (fresh) {
      nodes_.push_back(node);
    } else if (!nodes_[id].expanded && node.moves < nodes_[id].moves) {
      nodes_[id] = node;
    } else {
      return;
    }
    open_.emplace(node.moves + kMovesPerPush * pushes, id);
  }

  Plan plan_to(NodeId last) {
    std::vector<NodeId> path;
    for (NodeId node = last; node != 0; node = nodes_[node].parent) path.push_back(node);
    std::ranges::reverse(path);
    Plan plan;
    for (const NodeId node : path) {
      const Move direction = nodes_[node].direction;
      load(nodes_[node].parent);
      walks_.append_walk(cell_at(states_[node], 0) - offset(level_, direction), plan);
      plan.push_back(direction);
    }
    return plan;
  }

  const Problem& level_;
  std::vector<int> nearest_;
  std::vector<std::vector<int>> to_target_;
  Walks walks_;
  std::vector<int> boxes_;
  StateStore states_;
  std::vector<Node> nodes_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

}  // namespace

std::optional<Plan> solve_by_pushes(const Problem& level) { return PushSolver(level).solve(); }

}  // namespace crtr::sokoban
