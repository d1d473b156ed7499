#include "puzzles/sokoban/maze.h"

namespace crtr::sokoban {

Maze::Maze(const Squares& floor, const Squares& targets)
    : floor_(floor),
      targets_(targets & floor),
      live_(floor.rows()),
      target_count_(targets_.count()),
      index_(floor.rows() * kLargestSide, -1) {
  index_squares();
  int places = 0;
  for (Node& node : nodes_) {
    node.first_place = places;
    places += 1 + node.parts_cut_off;
  }
  measure(places);
}

std::size_t Maze::bytes() const {
  return sizeof(Maze) + nodes_.size() * sizeof(Node) +
         (index_.size() + pushes_.size() + nearest_.size()) * sizeof(std::uint16_t);
}

/// Hopcroft and Tarjan's search for cut vertices.
void Maze::index_squares() {
  struct Visit {
    Square square;
    int lowest;  ///< The least index next to anything found from here.
    int direction = 0;
  };
  std::vector<Visit> path;
  nodes_.reserve(floor_.count());
  path.reserve(nodes_.capacity());
  const auto enter = [&](Square square) {
    index_[square] = static_cast<std::int16_t>(nodes_.size());
    nodes_.emplace_back();
    path.push_back({square, index_[square]});
  };
  enter(floor_.first());
  while (true) {
    Visit& visit = path.back();
    if (visit.direction < kDirections) {
      const Square next = visit.square + kSquareStep[visit.direction++];
      if (index_[next] >= 0) {
        visit.lowest = std::min<int>(visit.lowest, index_[next]);
      } else if (floor_.has(next)) {
        enter(next);
      }
      continue;
    }
    const Visit child = visit;
    path.pop_back();
    if (path.empty()) return;
    Visit& parent = path.back();
    parent.lowest = std::min(parent.lowest, child.lowest);
    if (child.lowest < index_[parent.square]) continue;
    Node& node = nodes_[index_[parent.square]];
    node.cut_off[node.parts_cut_off++] = {index_[child.square], nodes_.size()};
  }
}

/// Breadth-first search backwards from each target.
void Maze::measure(int places) {
  // The place from which a push in each direction leads here. One more place stands for none.
  std::vector<std::array<int, kDirections>> before(places, {places, places, places, places});
  floor_.for_each([&](Square square) {
    for (int direction = 0; direction < kDirections; ++direction) {
      const Push push{square, direction};
      if (floor_.has(push.behind()) && floor_.has(push.to()))
        before[place_after(push)][direction] = place(square, push.behind());
    }
  });
  pushes_.resize(places * target_count_);
  nearest_.assign(places, kNever);
  std::vector<std::uint16_t> found(places + 1, 0);
  std::vector<int> queue(places + 1);
  int column = 0;
  targets_.for_each([&](Square target) {
    std::fill_n(found.begin(), places, kNever);
    const Node& node = nodes_[index_[target]];
    int count = 0;
    for (; count <= node.parts_cut_off; ++count) {
      queue[count] = node.first_place + count;
      found[queue[count]] = 0;
    }
    for (int next = 0; next < count; ++next) {
      const std::uint16_t further = found[queue[next]] + 1;
      for (const int from : before[queue[next]]) {
        // Written without branches, which a maze makes unpredictable.
        queue[count] = from;
        count += static_cast<int>(found[from] == kNever);
        found[from] = std::min(found[from], further);
      }
    }
    for (int from = 0; from < places; ++from) {
      pushes_[from * target_count_ + column] = found[from];
      nearest_[from] = std::min(nearest_[from], found[from]);
    }
    ++column;
  });
  floor_.for_each([&](Square square) {
    const Node& node = nodes_[index_[square]];
    for (int part = 0; part <= node.parts_cut_off; ++part) {
      if (nearest_[node.first_place + part] != kNever) live_.add(square);
    }
  });
}

/// Supposes that all are frozen, and frees those that could move even so, until none can.
Squares frozen_boxes(const Maze& maze, const Squares& boxes) {
  Squares frozen = boxes & maze.floor();
  const Squares& live = maze.live();
  const auto open = [&](int row) { return maze.floor().row(row) & ~frozen.row(row); };
  for (Squares::Row freed = 1; freed != 0;) {
    freed = 0;
    for (int row = 1; row < frozen.rows() - 1; ++row) {
      const auto across =
          open(row) << 1 & open(row) >> 1 & (live.row(row) << 1 | live.row(row) >> 1);
      const auto along = open(row - 1) & open(row + 1) & (live.row(row - 1) | live.row(row + 1));
      freed |= frozen.row(row) & (across | along);
      frozen.row(row) &= ~(across | along);
    }
  }
  return frozen;
}

bool freezes_astray(const Maze& maze, const Squares& boxes, Square square) {
  const auto open = [&](Square next) { return maze.floor().has(next) && !boxes.has(next); };
  for (const int step : {1, kLargestSide}) {
    if (open(square - step) && open(square + step) &&
        (maze.live().has(square - step) || maze.live().has(square + step))) {
      return false;
    }
  }
  return !frozen_boxes(maze, boxes).is_within(maze.targets());
}

}  // namespace crtr::sokoban
