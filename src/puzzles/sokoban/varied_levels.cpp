#include "puzzles/sokoban/varied_levels.h"

#include "core/fail.h"
#include "core/watch.h"
#include "puzzles/sokoban/analyst.h"
#include "puzzles/sokoban/push_plans.h"

namespace crtr::sokoban {
namespace {

constexpr int kLayoutsTried = 10000;
constexpr int kSmallestSide = 7;
constexpr int kFloorPerBox = 4;
constexpr int kStopsCompared = 3;

std::vector<Square> list_of(const Squares& squares) {
  std::vector<Square> list;
  squares.for_each([&](Square square) { list.push_back(square); });
  return list;
}

Square any_of(const Squares& squares, Rng& rng) {
  const std::vector<Square> list = list_of(squares);
  return list[rng.below(list.size())];
}

/// Small rooms and passages, each touching the floor so far, and then some pillars.
Squares carve_floor(BoardSize size, int rows, Rng& rng) {
  const int wanted = (size.rows - 2) * (size.cols - 2) * rng.between(45, 80) / 100;
  const int widest = rng.between(2, 4);
  Squares floor(rows);
  while (floor.count() < wanted) {
    const bool passage = rng.chance(0.5);
    int height = passage ? 1 : rng.between(2, widest);
    int width = rng.between(2, passage ? 5 : widest);
    if (rng.chance(0.5)) std::swap(height, width);
    height = std::min(height, size.rows - 2);
    width = std::min(width, size.cols - 2);
    const int top = rng.between(1, size.rows - 1 - height);
    const int left = rng.between(1, size.cols - 1 - width);
    Squares room(rows);
    for (int row = top; row < top + height; ++row)
      room.row(row) = ((Squares::Row{1} << width) - 1) << left;
    // Rooms that barely touch leave walls between them.
    const int touching = (room & floor.grown()).count();
    if (floor.empty() || (touching > 0 && (touching <= 2 || rng.chance(0.02))))
      floor = floor | room;
  }
  for (int pillars = rng.between(0, wanted / 6); pillars > 0; --pillars) {
    Squares pillar(rows);
    pillar.add(any_of(floor, rng));
    if ((pillar.surrounded() & floor).count() >= 8) floor = floor - pillar;
  }
  return floor;
}

Squares place_targets(const Squares& floor, int count, Rng& rng) {
  constexpr std::array kChancesOfNewHeap{0.0, 0.0, 0.25, 1.0};
  const double new_heap = kChancesOfNewHeap[rng.below(kChancesOfNewHeap.size())];
  Squares targets(floor.rows());
  while (targets.count() < count) {
    const Squares beside = (targets.grown() & floor) - targets;
    targets.add(any_of(beside.empty() || rng.chance(new_heap) ? floor - targets : beside, rng));
  }
  return targets;
}

/// Plays backwards from the solved position, taking one box at a time as far as it likes.
class BackwardPlay {
 public:
  BackwardPlay(const Maze& maze, Rng& rng) : maze_(maze), rng_(rng), boxes_(maze.targets()) {
    player_ = any_of(maze.floor() - boxes_, rng);
    for (int turns = boxes_.count() * rng.between(3, 5) / 2; turns > 0; --turns) {
      if (!take_turn()) break;
    }
    std::ranges::reverse(pushes_);
    player_ = any_of((maze.floor() - boxes_).region_of(player_), rng);
  }

  const Squares& boxes() const { return boxes_; }
  Square player() const { return player_; }
  const std::vector<Push>& pushes() const { return pushes_; }
  int tangle() const {
    int distance = 0;
    boxes_.for_each([&](Square box) { distance += maze_.nearest(maze_.place(box, player_)); });
    return distance * (boxes_ - maze_.targets()).count();
  }

 private:
  struct Stop {
    Push undo;  ///< The push that takes the box back one square.
    int before;
  };

  /// Boxes still on a target go first.
  bool take_turn() {
    std::vector<Square> boxes = list_of(boxes_);
    rng_.shuffle(boxes);
    std::ranges::stable_partition(boxes, [&](Square box) { return maze_.targets().has(box); });
    const auto moved = std::ranges::find_if(
        boxes, [&](Square box) { return box != last_moved_ && pull_away(box); });
    return moved != boxes.end();
  }

  /// Every way to leave `box`, nearest first.
  std::vector<Stop> stops_of(Square box) const {
    Squares open = maze_.floor() - boxes_;
    open.add(box);
    std::array<Squares, kDirections> seen;
    seen.fill(Squares(open.rows()));
    std::vector<Stop> stops;
    for (int index = -1; index < std::ssize(stops); ++index) {
      const Square from = index < 0 ? box : stops[index].undo.box;
      open.remove(from);
      const Squares reach = open.region_of(index < 0 ? player_ : stops[index].undo.behind());
      open.add(from);
      for (int direction = 0; direction < kDirections; ++direction) {
        const Push undo{from - kSquareStep[direction], direction};
        if (!reach.has(undo.box) || !reach.has(undo.behind()) || seen[direction].has(undo.box))
          continue;
        seen[direction].add(undo.box);
        stops.push_back({undo, index});
      }
    }
    return stops;
  }

  /// Prefers a stop that is off the targets and leaves the player room to go on.
  bool pull_away(Square box) {
    const std::vector<Stop> stops = stops_of(box);
    if (stops.empty()) return false;
    boxes_.remove(box);
    std::pair best(-1, 0);
    for (int tried = 0; tried < kStopsCompared; ++tried) {
      const auto index = static_cast<int>(rng_.below(stops.size()));
      const Push undo = stops[index].undo;
      Squares open = maze_.floor() - boxes_;
      open.remove(undo.box);
      const int room = open.region_of(undo.behind()).count();
      best = std::max(best, {maze_.targets().has(undo.box) ? 0 : room, index});
    }
    last_moved_ = stops[best.second].undo.box;
    player_ = stops[best.second].undo.behind();
    boxes_.add(last_moved_);
    const std::ptrdiff_t earlier = std::ssize(pushes_);
    for (int index = best.second; index >= 0; index = stops[index].before)
      pushes_.push_back(stops[index].undo);
    std::reverse(pushes_.begin() + earlier, pushes_.end());
    return true;
  }

  const Maze& maze_;
  Rng& rng_;
  Squares boxes_;
  Square player_ = 0;
  Square last_moved_ = -1;
  std::vector<Push> pushes_;
};

std::optional<Demonstration> play_backwards(Problem level, const Maze& maze, int plays, Rng& rng) {
  std::optional<BackwardPlay> best;
  for (int count = 0; count < plays; ++count) {
    check_stop();
    const BackwardPlay play(maze, rng);
    if (play.tangle() > (best ? best->tangle() : 0)) best.emplace(play);
  }
  if (!best) return std::nullopt;
  std::vector<int> boxes;
  best->boxes().for_each([&](Square box) { boxes.push_back(cell_of(level, box)); });
  level.start = make_state(cell_of(level, best->player()), std::move(boxes));
  Plan plan = plan_of_pushes(level, best->pushes());
  return Demonstration{std::move(level), std::move(plan)};
}

}  // namespace

Demonstration generate_varied_level(const VariedKind& kind, Rng& rng) {
  const auto [rows, cols] = kind.size;
  for (int attempt = 0; attempt < kLayoutsTried; ++attempt) {
    const BoardSize size{rng.between(std::min(kSmallestSide, rows), rows),
                         rng.between(std::min(kSmallestSide, cols), cols)};
    const Squares floor = carve_floor(size, rows, rng);
    const int most = std::clamp(floor.count() / kFloorPerBox, 1, kind.most_boxes);
    const Squares targets = place_targets(floor, rng.between((most + 2) / 3, most), rng);
    Problem level{rows, cols, std::vector<std::uint8_t>(rows * cols, kWall), {}};
    floor.for_each([&](Square square) {
      level.context[cell_of(level, square)] = targets.has(square) ? kTarget : kFloor;
    });
    auto played = play_backwards(std::move(level), Maze(floor, targets), kind.plays, rng);
    if (!played) continue;
    const Analyst& analyst = Analyst::of(played->problem, played->problem.start);
    if (4 * (analyst.boxes() & targets).count() <= targets.count()) return std::move(*played);
  }
  fail("cannot generate a level of up to {}x{}; use a larger size", rows, cols);
}

std::optional<Problem> with_fewer_boxes(const Problem& level, std::size_t boxes, Rng& rng) {
  Problem easier = level;
  for (std::size_t tries = 20 * box_count(level.start); box_count(easier.start) > boxes; --tries) {
    if (tries == 0) return std::nullopt;
    check_stop();
    Problem next = easier;
    std::vector<int> kept = boxes_of(next.start);
    const std::vector<int> targets = targets_of(next);
    const int box = kept[rng.below(kept.size())];
    std::erase(kept, box);
    next.context[next.context[box] == kTarget ? box : targets[rng.below(targets.size())]] = kFloor;
    next.start = make_state(cell_at(next.start, 0), std::move(kept));
    if (Analyst::of(next, next.start).pushes_left() > 0) easier = std::move(next);
  }
  return easier;
}

Problem padded(const Problem& level, BoardSize size) {
  Problem larger{std::max(size.rows, level.rows), std::max(size.cols, level.cols), {}, level.start};
  const auto moved = [&](int cell) { return cell_of(larger, square_of(level, cell)); };
  larger.context.assign(larger.rows * larger.cols, kWall);
  for (int cell = 0; cell < std::ssize(level.context); ++cell)
    larger.context[moved(cell)] = level.context[cell];
  for (std::size_t index = 0; index <= box_count(level.start); ++index)
    set_cell_at(larger.start, index, moved(cell_at(level.start, index)));
  return larger;
}

}  // namespace crtr::sokoban
