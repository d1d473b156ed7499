#include "puzzles/sokoban/corrals.h"

#include <optional>

namespace crtr::sokoban {
namespace {

constexpr std::size_t kAnswersKept = 1 << 16;
constexpr std::size_t kMostPositionsTried = 40;

/// Grows `corral` and its fence until every push that could be the fence's first goes inwards and
/// can be made now, and returns that fence. Such a push hinders nothing outside, so if the corral
/// needs one at all, it may as well come next. Solvers call this a PI-corral.
std::optional<Squares> urgent_fence(const Maze& maze, const Position& position,
                                    const Squares& closed, Squares& corral) {
  Squares fence = corral.grown() & position.boxes;
  const auto take_in = [&](Square square) {
    if (position.boxes.has(square)) return fence.add(square);
    corral = corral | closed.region_of(square);
    fence = fence | (corral.grown() & position.boxes);
  };
  for (Squares checked(fence.rows());;) {
    const Square box = (fence - checked).first();
    if (box < 0) break;
    checked.add(box);
    for (int direction = 0; direction < kDirections; ++direction) {
      const Square behind = Push{box, direction}.behind();
      const Square to = Push{box, direction}.to();
      if (!maze.floor().has(behind) || !maze.live().has(to) || corral.has(behind) ||
          fence.has(behind) || fence.has(to)) {
        continue;
      }
      if (!position.reach.has(behind)) {
        take_in(behind);
      } else if (position.reach.has(to)) {
        fence.move(box, to);
        const bool lost = freezes_astray(maze, fence, to);
        fence.move(to, box);
        if (!lost) return std::nullopt;
      } else if (!corral.has(to)) {
        take_in(to);
      }
    }
  }
  const bool finished = fence.is_within(maze.targets()) && (corral & maze.targets()).empty();
  return finished ? std::nullopt : std::optional(fence);
}

/// The boxes that touch `corral`, and those next to them, which may hold them in place.
Squares boxes_round(const Squares& corral, const Squares& boxes) {
  return (corral.grown() & boxes).grown() & boxes;
}

}  // namespace

Corrals::Corrals() : answers_(kAnswersKept) {}

void Corrals::prune(const Maze& maze, std::uint64_t maze_key, const Position& position,
                    std::vector<Push>& pushes) {
  const Squares closed = maze.floor() - position.boxes - position.reach;
  std::optional<Squares> best;
  std::ptrdiff_t fewest = std::ssize(pushes);
  Squares grown_into(closed.rows());
  for (Squares left = closed; !left.empty() && fewest > 0;) {
    Squares corral = closed.region_of(left.first());
    left = left - corral;
    if (stays_closed(maze, maze_key, position, corral)) return pushes.clear();
    // Most would grow into the same one again, which on a crowded level takes most of the time.
    if (grown_into.has(corral.first())) continue;
    const auto fence = urgent_fence(maze, position, closed, corral);
    grown_into = grown_into | corral;
    if (!fence) continue;
    const auto count =
        std::ranges::count_if(pushes, [&](Push push) { return fence->has(push.box); });
    if (count >= fewest) continue;
    fewest = count;
    best = fence;
  }
  if (best) std::erase_if(pushes, [&](Push push) { return !best->has(push.box); });
}

/// Fewer boxes only make a level easier, so a corral that is hopeless alone is hopeless.
bool Corrals::stays_closed(const Maze& maze, std::uint64_t maze_key, const Position& position,
                           const Squares& corral) {
  Position alone{boxes_round(corral, position.boxes), Squares()};
  if (alone.boxes.is_within(maze.targets()) && (corral & maze.targets()).empty()) return false;
  alone.reach = (maze.floor() - alone.boxes).region_of(position.reach.first());
  const std::uint64_t question =
      Rng(maze_key ^ alone.boxes.hash(), Stream::general, corral.first(), alone.reach.first())
          .next();
  std::uint64_t& answer = answers_[(question >> 1) % kAnswersKept];
  if (answer >> 1 != question >> 1) {
    const bool fails = search_fails(maze, {alone, corral});
    answer = (question & ~std::uint64_t{1}) | static_cast<std::uint64_t>(fails);
  }
  return (answer & 1) != 0;
}

/// Tries every way to open the corral or finish it, and drops boxes as they leave it behind.
bool Corrals::search_fails(const Maze& maze, const Attempt& start) {
  waiting_.assign(1, start);
  seen_.clear();
  bool may_open = false;
  while (!waiting_.empty() && !may_open) {
    const Attempt attempt = waiting_.back();
    waiting_.pop_back();
    for_each_push(maze, attempt.position, [&](Push push) {
      if (may_open) return;
      Position next = attempt.position;
      next.boxes.move(push.box, push.to());
      next.reach = (maze.floor() - next.boxes).region_of(push.box);
      const Squares closed = attempt.closed - next.boxes - next.reach;
      if (const Squares kept = boxes_round(closed, next.boxes); kept != next.boxes) {
        next.boxes = kept;
        next.reach = (maze.floor() - kept).region_of(push.box);
      }
      const std::uint64_t key = next.boxes.hash() + 3 * closed.hash() + next.reach.first();
      if (std::ranges::find(seen_, key) != seen_.end()) return;
      seen_.push_back(key);
      waiting_.push_back({next, closed});
      may_open = seen_.size() > kMostPositionsTried ||
                 (next.boxes.is_within(maze.targets()) && (closed & maze.targets()).empty());
    });
  }
  return !may_open;
}

}  // namespace crtr::sokoban
