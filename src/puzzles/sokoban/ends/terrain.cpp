#include "puzzles/sokoban/ends/terrain.h"

#include "core/watch.h"
#include "puzzles/sokoban/analyst.h"
#include "puzzles/sokoban/level.h"

namespace crtr::sokoban {
namespace {

void measure_from_starts(Terrain& terrain) {
  const std::size_t squares = terrain.floor.rows() * kLargestSide;
  const std::size_t boxes = terrain.starts.count();
  terrain.pushes_from_starts.assign(squares * boxes, Maze::kNever);
  terrain.from_nearest_start.assign(squares, Maze::kNever);
  std::size_t column = 0;
  terrain.starts.for_each([&](Square start) {
    check_stop();
    const auto pushes_to = [&](Square square) -> std::uint16_t& {
      return terrain.pushes_from_starts[square * boxes + column];
    };
    pushes_to(start) = 0;
    std::vector reached{start};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      std::uint16_t& nearest = terrain.from_nearest_start[reached[next]];
      nearest = std::min(nearest, pushes_to(reached[next]));
      for (int direction = 0; direction < kDirections; ++direction) {
        const Push push{reached[next], direction};
        if (!terrain.floor.has(push.to()) || !terrain.floor.has(push.behind()) ||
            pushes_to(push.to()) != Maze::kNever)
          continue;
        pushes_to(push.to()) = pushes_to(push.box) + 1;
        reached.push_back(push.to());
      }
    }
    ++column;
  });
}

/// From the best side of it.
std::ptrdiff_t targets_in_reach(const Maze& maze, Square box) {
  std::ptrdiff_t most = 0;
  for (const int step : kSquareStep) {
    if (!maze.floor().has(box) || !maze.floor().has(box + step)) continue;
    const auto pushes = maze.pushes(maze.place(box, box + step));
    most = std::max(most, std::ssize(pushes) - std::ranges::count(pushes, Maze::kNever));
  }
  return most;
}

/// With a wall on `square`, the part of the floor that has the most targets.
Squares main_part_without(Square square, const Terrain& terrain) {
  Squares wall(terrain.floor.rows());
  wall.add(square);
  const Squares floor = terrain.floor - wall;
  Squares best(floor.rows());
  for (const int step : kSquareStep) {
    if (!floor.has(square + step) || best.has(square + step)) continue;
    const Squares part = floor.region_of(square + step);
    if ((part & terrain.targets).count() > (best & terrain.targets).count()) best = part;
  }
  return best;
}

/// Schaeffer and Shoham call such a square a hotspot.
void find_hindrances(Terrain& terrain) {
  constexpr double kMostWork = 3e7;
  const Maze whole(terrain.floor, terrain.targets);
  const Squares places = whole.live() - terrain.targets;
  terrain.hindering.resize(terrain.from_nearest_start.size());
  if (1.0 * places.count() * whole.place_count() * whole.target_count() > kMostWork) return;
  places.for_each([&](Square wall) {
    check_stop();
    const Squares part = main_part_without(wall, terrain);
    if (part.empty()) return;
    const Maze maze(part, terrain.targets);
    places.for_each([&](Square box) {
      if (box == wall || targets_in_reach(maze, box) == targets_in_reach(whole, box)) return;
      terrain.hindering[wall].push_back(box);
      terrain.hindering[box].push_back(wall);
    });
  });
}

}  // namespace

Terrain::Terrain(Problem own) : level(std::move(own)) {
  const Analyst& analyst = Analyst::of(level, level.start);
  floor = analyst.floor().region_of(analyst.player());
  targets = analyst.targets() & floor;
  starts = analyst.boxes() & floor;
  measure_from_starts(*this);
  find_hindrances(*this);
}

Squares Terrain::boxes_in(StateView state) const {
  Squares boxes(floor.rows());
  for (std::size_t box = 1; box <= box_count(state); ++box)
    boxes.add(square_of(level, cell_at(state, box)));
  return boxes & floor;
}

Square Terrain::player_in(StateView state) const { return square_of(level, cell_at(state, 0)); }

State Terrain::after_haul(StateView state, Square from, Square to, Square player) const {
  State after(state.begin(), state.end());
  move_box(after, find_box(after, cell_of(level, from)), cell_of(level, to));
  set_cell_at(after, 0, cell_of(level, player));
  return after;
}

}  // namespace crtr::sokoban
