#include "puzzles/sokoban/packing.h"

#include <unordered_map>

#include "core/watch.h"
#include "puzzles/sokoban/level.h"

namespace crtr::sokoban {
namespace {

constexpr std::size_t kMostOrdersKept = 4096;

/// Whether a box can be pulled from `target` to one of `sources`, over `open` floor.
bool can_leave(Squares open, Square target, const Squares& outside, const Squares& sources) {
  std::array<Squares, kDirections> seen;
  seen.fill(Squares(open.rows()));
  std::vector<std::pair<Square, Square>> waiting;  // The box and the player.
  const auto pull = [&](Square box, const Squares& reach) {
    for (int direction = 0; direction < kDirections; ++direction) {
      const Square to = box + kSquareStep[direction];
      const Square player = to + kSquareStep[direction];
      if (!reach.has(to) || !reach.has(player) || seen[direction].has(to)) continue;
      seen[direction].add(to);
      waiting.emplace_back(to, player);
    }
  };
  pull(target, outside);
  open.add(target);
  while (!waiting.empty()) {
    const auto [box, player] = waiting.back();
    waiting.pop_back();
    if (sources.has(box)) return true;
    open.remove(box);
    pull(box, open.region_of(player));
    open.add(box);
  }
  return false;
}

/// Unpacks the solved level. The boxes that can leave while all others stay come in last.
std::vector<Squares> find_order(const Problem& level) {
  Squares floor(level.rows);
  Squares filled(level.rows);
  Squares sources(level.rows);
  for (int cell = 0; cell < std::ssize(level.context); ++cell) {
    if (level.context[cell] != kWall) floor.add(square_of(level, cell));
    if (level.context[cell] == kTarget) filled.add(square_of(level, cell));
  }
  for (const int box : boxes_of(level.start)) sources.add(square_of(level, box));
  sources = sources - filled;
  std::vector<Squares> order;
  while (!filled.empty()) {
    check_stop();
    const Squares open = floor - filled;
    Squares outside(level.rows);
    sources.for_each([&](Square source) {
      if (!outside.has(source)) outside = outside | open.region_of(source);
    });
    Squares group(level.rows);
    filled.for_each([&](Square target) {
      if (can_leave(open, target, outside, sources)) group.add(target);
    });
    // Where none can leave alone, those at the edge have to make way for each other.
    if (group.empty()) group = outside.grown() & filled;
    if (group.empty()) group = filled;
    order.push_back(group);
    filled = filled - group;
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace

const std::vector<Squares>& packing_order(const Problem& level) {
  thread_local std::unordered_map<std::uint64_t, std::vector<Squares>> known;
  const std::uint64_t key =
      Rng(lasting_hash(level.context), Stream::general, lasting_hash(level.start), level.cols)
          .next();
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if (known.size() >= kMostOrdersKept) known.clear();
  return known.emplace(key, find_order(level)).first->second;
}

Packing packing_of(const std::vector<Squares>& order, const Squares& boxes) {
  Packing packing{Squares(boxes.rows()), Squares(boxes.rows())};
  for (const Squares& group : order) {
    packing.done = packing.done | (group & boxes);
    packing.next = group - boxes;
    if (!packing.next.empty()) break;
  }
  return packing;
}

}  // namespace crtr::sokoban
