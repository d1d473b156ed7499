#include "puzzles/sokoban/push_plans.h"

#include <queue>

#include "core/fail.h"
#include "core/watch.h"
#include "puzzles/sokoban/analyst.h"

namespace crtr::sokoban {
namespace {

/// Leaves the player where the box was.
void step_into(const Problem& level, Push push, State& state) {
  const int cell = cell_of(level, push.box);
  move_box(state, find_box(state, cell), cell_of(level, push.to()));
  set_cell_at(state, 0, cell);
}

Plan spell_out(const Problem& level, const std::vector<Push>& pushes) {
  Walks walks(level);
  State state = level.start;
  Plan steps;
  for (const Push push : pushes) {
    walks.explore(cell_at(state, 0), boxes_of(state));
    walks.append_walk(cell_of(level, push.behind()), steps);
    steps.push_back(push.direction);
    step_into(level, push, state);
  }
  return steps;
}

/// The positions nearest to a solution, and the pushes between them. Corrals are ignored, since
/// seeing to them first saves no push and may cost steps.
class Vicinity {
 public:
  Vicinity(const Problem& level, const std::vector<Push>& solution, std::int64_t budget)
      : level_(level), floor_(Analyst::of(level, level.start).floor()) {
    const Maze maze = Analyst::of(level, level.start).maze();
    State state = level.start;
    positions_.insert(state);
    for (const Push push : solution) {
      make_push(level, floor_ - boxes_in(state), push, state);
      positions_.insert(state);
    }
    const std::size_t limit = positions_.size() + budget;
    for (NodeId node = 0; node < positions_.size(); ++node) {
      check_stop_at(node);
      const StateView parent = positions_[node];
      const Squares boxes = boxes_in(parent);
      const Squares open = floor_ - boxes;
      const Position position{boxes & maze.floor(),
                              open.region_of(square_of(level, cell_at(parent, 0)))};
      for_each_push(maze, position, [&](Push push) {
        std::ranges::copy(parent, state.begin());
        make_push(level, open, push, state);
        const auto child = positions_.size() < limit ? positions_.insert(state).first
                                                     : positions_.find(state, hash_state(state));
        if (child) edges_.push_back({push, *child});
      });
      first_edge_.push_back(edges_.size());
    }
  }

  /// Dijkstra's search. Its nodes are edges, as the last push decides where the player stands.
  std::vector<Push> fewest_steps() {
    Walks walks(level_);
    std::vector<int> boxes(box_count(level_.start));
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    open.emplace(edges_[0].steps, 0);
    for (std::size_t count = 0;; ++count) {
      check_stop_at(count);
      const auto [steps, last] = open.top();
      open.pop();
      if (steps > edges_[last].steps) continue;
      const NodeId node = edges_[last].child;
      for (std::size_t box = 0; box < boxes.size(); ++box)
        boxes[box] = cell_at(positions_[node], box + 1);
      if (std::ranges::all_of(boxes, [&](int box) { return level_.context[box] == kTarget; }))
        return pushes_to(last);
      walks.explore(last == 0 ? cell_at(level_.start, 0) : cell_of(level_, edges_[last].push.box),
                    boxes);
      for (std::size_t index = first_edge_[node]; index < first_edge_[node + 1]; ++index) {
        Edge& edge = edges_[index];
        const int total = steps + walks.steps_to(cell_of(level_, edge.push.behind())) + 1;
        if (total >= edge.steps) continue;
        edge.steps = total;
        edge.before = last;
        open.emplace(total, index);
      }
    }
  }

 private:
  struct Edge {
    Push push;
    NodeId child = 0;
    int steps = std::numeric_limits<int>::max();
    std::size_t before = 0;
  };
  using Entry = std::pair<int, std::size_t>;

  Squares boxes_in(StateView state) const {
    Squares boxes(level_.rows);
    for (std::size_t box = 1; box <= box_count(state); ++box)
      boxes.add(square_of(level_, cell_at(state, box)));
    return boxes;
  }

  std::vector<Push> pushes_to(std::size_t edge) const {
    std::vector<Push> pushes;
    for (; edge != 0; edge = edges_[edge].before) pushes.push_back(edges_[edge].push);
    std::ranges::reverse(pushes);
    return pushes;
  }

  const Problem& level_;
  Squares floor_;
  StateStore positions_{level_.start.size()};
  std::vector<Edge> edges_{Edge{.steps = 0}};  ///< The first leads to the start.
  std::vector<std::size_t> first_edge_{1};
};

}  // namespace

Plan plan_in_steps(const Problem& level, const Plan& plan, std::int64_t budget) {
  std::vector<Push> pushes;
  State state = level.start;
  for (const Move move : plan) {
    pushes.push_back(push_of(level, state, move));
    step_into(level, pushes.back(), state);
  }
  Plan steps = spell_out(level, pushes);
  if (budget <= 0 || Analyst::of(level, state).pushes_left() != 0) return steps;
  while (true) {
    pushes = Vicinity(level, pushes, budget).fewest_steps();
    Plan shorter = spell_out(level, pushes);
    if (shorter.size() == steps.size()) return steps;
    steps = std::move(shorter);
  }
}

Plan plan_of_pushes(const Problem& level, std::vector<Push> pushes) {
  Plan plan;
  for (State state = level.start; !pushes.empty();) {
    Analyst& analyst = Analyst::of(level, state);
    const auto next = std::ranges::find_first_of(pushes, analyst.pushes());
    if (next == pushes.end()) {
      if (analyst.pushes_left() == 0) break;
      fail("push {} cannot be part of a solution", plan.size() + 1);
    }
    plan.push_back(move_of(level, state, *next));
    make_push(level, analyst.floor() - analyst.boxes(), *next, state);
    pushes.erase(next);
  }
  return plan;
}

Plan plan_in_pushes(const Problem& level, const Plan& steps) {
  std::vector<Push> pushes;
  State state = level.start;
  for (const Move direction : steps) {
    const int next = cell_at(state, 0) + offset(level, direction);
    set_cell_at(state, 0, next);
    if (find_box(state, next) == 0) continue;
    pushes.push_back({square_of(level, next), direction});
    step_into(level, pushes.back(), state);
  }
  return plan_of_pushes(level, std::move(pushes));
}

}  // namespace crtr::sokoban
