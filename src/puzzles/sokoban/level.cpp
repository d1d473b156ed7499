#include "puzzles/sokoban/level.h"

#include <algorithm>

namespace crtr::sokoban {

State make_state(int player, std::vector<int> boxes) {
  std::ranges::sort(boxes);
  State state(2 * (boxes.size() + 1));
  set_cell_at(state, 0, player);
  for (std::size_t i = 0; i < boxes.size(); ++i) set_cell_at(state, i + 1, boxes[i]);
  return state;
}

std::vector<int> boxes_of(StateView state) {
  std::vector<int> boxes(box_count(state));
  for (std::size_t i = 0; i < boxes.size(); ++i) boxes[i] = cell_at(state, i + 1);
  return boxes;
}

std::vector<int> targets_of(const Problem& level) {
  std::vector<int> targets;
  for (int cell = 0; cell < std::ssize(level.context); ++cell) {
    if (level.context[cell] == kTarget) targets.push_back(cell);
  }
  return targets;
}

std::vector<int> push_distances(const Problem& level, std::vector<int> targets) {
  std::vector<int> pushes(level.context.size(), kUnreachable);
  std::vector<int> queue = std::move(targets);
  for (const int target : queue) pushes[target] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int cell = queue[next];
    for (int direction = 0; direction < kDirections; ++direction) {
      const int from = cell + offset(level, direction);
      if (level.context[from] == kWall || pushes[from] != kUnreachable) continue;
      if (level.context[from + offset(level, direction)] == kWall) continue;
      pushes[from] = pushes[cell] + 1;
      queue.push_back(from);
    }
  }
  return pushes;
}

Walks::Walks(const Problem& level) {
  for (int direction = 0; direction < kDirections; ++direction) {
    offsets_[direction] = offset(level, direction);
  }
  for (const std::uint8_t code : level.context)
    empty_.push_back(code == kWall ? kBlocked : kUnseen);
}

void Walks::explore(int player, const std::vector<int>& boxes) {
  steps_ = empty_;
  for (const int box : boxes) steps_[box] = kBlocked;
  steps_[player] = 0;
  reached_.resize(steps_.size());
  reached_[0] = player;
  std::size_t count = 1;
  for (std::size_t next = 0; next < count; ++next) {
    const int cell = reached_[next];
    const auto further = static_cast<std::int16_t>(steps_[cell] + 1);
    for (const int step : offsets_) {
      // Written without branches, which a maze makes unpredictable.
      const bool fresh = steps_[cell + step] == kUnseen;
      steps_[cell + step] += static_cast<int>(fresh) * (further - kUnseen);
      reached_[count] = cell + step;
      count += static_cast<std::size_t>(fresh);
    }
  }
  reached_.resize(count);
}

void Walks::append_walk(int cell, Plan& plan) const {
  const std::size_t first = plan.size();
  plan.resize(first + steps_[cell]);
  while (steps_[cell] > 0) {
    Move direction = 0;
    while (steps_[cell - offsets_[direction]] != steps_[cell] - 1) ++direction;
    cell -= offsets_[direction];
    plan[first + steps_[cell]] = direction;
  }
}

}  // namespace crtr::sokoban
