#include "puzzles/sokoban/ends/phases.h"

#include <deque>
#include <queue>

#include "core/key_table.h"
#include "core/watch.h"
#include "puzzles/sokoban/corrals.h"
#include "puzzles/sokoban/ends/hauls.h"

namespace crtr::sokoban {
namespace {

/// Empties the solved level. All the boxes that can leave while the others stay go at once, and
/// where none can, some are pulled aside first.
class Unpacker {
 public:
  explicit Unpacker(const Terrain& terrain)
      : terrain_(terrain),
        exits_(terrain.starts == terrain.targets ? terrain.starts
                                                 : terrain.starts - terrain.targets),
        now_{terrain.targets, regions_with(exits_, terrain.targets)} {}

  /// From the solved level to the empty one.
  std::vector<Squares> run() {
    way_.push_back(now_.boxes);
    while (!now_.boxes.empty()) {
      check_stop();
      Squares group = able_to_leave(now_);
      if (group.empty() && now_.boxes.is_within(terrain_.starts)) group = now_.boxes;
      if (group.empty() && pull_aside()) continue;
      if (group.empty()) group = now_.reach.grown() & now_.boxes;
      if (group.empty()) group = now_.boxes;
      now_ = {now_.boxes - group, regions_with(exits_ | now_.reach | group, now_.boxes - group)};
      way_.push_back(now_.boxes);
    }
    return way_;
  }

 private:
  Squares regions_with(const Squares& squares, const Squares& boxes) const {
    const Squares open = terrain_.floor - boxes;
    Squares regions(open.rows());
    (squares & open).for_each([&](Square square) {
      if (!regions.has(square)) regions = regions | open.region_of(square);
    });
    return regions;
  }

  template <class Visit>
  void for_each_pull(const Position& position, const Visit& visit) {
    const auto is_alive = [&](Push pull, bool /*is_first*/) {
      return terrain_.from_nearest_start[pull.to()] != Maze::kNever;
    };
    const Squares before = terrain_.floor - position.boxes;
    (position.boxes & position.reach.grown()).for_each([&](Square box) {
      check_stop();
      hauls_.find(Travel::backwards, before, box, before.with(box).region_of(box), position.reach,
                  is_alive, [&](Square to, const Squares& reach, const Squares& open) {
                    return visit(box, to, reach, open);
                  });
    });
  }

  Squares able_to_leave(const Position& position) {
    Squares group(position.boxes.rows());
    for_each_pull(position,
                  [&](Square box, Square to, const Squares& /*reach*/, const Squares& /*open*/) {
                    if (exits_.has(to)) group.add(box);
                    return !exits_.has(to);
                  });
    return group;
  }

  /// Searches for a position from which some box can leave, and prefers those that are open.
  bool pull_aside() {
    constexpr int kMostTried = 300;
    constexpr std::size_t kMostKept = 20'000;
    constexpr std::uint64_t kMostWork = 2'000'000;
    struct Node {
      Position position;
      std::size_t parent = 0;
      int pulls = 0;
    };
    std::deque<Node> nodes{{now_}};
    KeyTable<bool> seen;
    std::priority_queue<std::pair<int, std::size_t>, std::vector<std::pair<int, std::size_t>>,
                        std::greater<>>
        waiting;
    waiting.emplace(0, 0);
    for (int tried = 0; tried < kMostTried && !waiting.empty() && hauls_.work() < kMostWork;
         ++tried) {
      const std::size_t number = waiting.top().second;
      waiting.pop();
      const Node& node = nodes[number];
      if (number > 0 && !able_to_leave(node.position).empty()) {
        const std::ptrdiff_t first = std::ssize(way_);
        for (std::size_t on = number; on > 0; on = nodes[on].parent)
          way_.insert(way_.begin() + first, nodes[on].position.boxes);
        now_ = node.position;
        return true;
      }
      for_each_pull(node.position, [&](Square /*box*/, Square /*to*/, const Squares& reach,
                                       const Squares& open) {
        const Squares boxes = terrain_.floor - open;
        if (nodes.size() == kMostKept) return false;
        if (!seen.insert(mixed(boxes.hash(), reach.first()), true).second) return true;
        waiting.emplace(2 * node.pulls + 3 * count_regions(open) +
                            2 * (boxes & now_.boxes).count() - (reach.grown() & boxes).count(),
                        nodes.size());
        nodes.push_back({{boxes, reach}, number, node.pulls + 1});
        return true;
      });
    }
    return false;
  }

  const Terrain& terrain_;
  Squares exits_;
  Position now_;
  std::vector<Squares> way_;
  Hauls hauls_;
};

/// Where a box can no longer get to an empty target once those in `filled` are walls.
Squares stranding_by(const Squares& filled, const Terrain& terrain) {
  const Squares open = terrain.floor - (filled & terrain.targets);
  std::vector<Square> reached;
  (terrain.targets - filled).for_each([&](Square target) { reached.push_back(target); });
  Squares stranding =
      reached.empty() ? Squares(open.rows()) : terrain.floor - terrain.targets - filled;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const int step : kSquareStep) {
      const Square from = reached[next] + step;
      if (!stranding.has(from) || !open.has(from + step)) continue;
      stranding.remove(from);
      reached.push_back(from);
    }
  }
  return stranding;
}

}  // namespace

Phases::Phases(const Terrain& terrain) : ever_filled_(terrain.floor.rows()) {
  const std::vector<Squares> way = Unpacker(terrain).run();
  int packed = 0;
  for (std::size_t i = way.size(); i-- > 0;) {
    const Squares& next = way[i > 0 ? i - 1 : 0];
    phases_.push_back({way[i], next - way[i], stranding_by(next, terrain), packed});
    packed += std::max(1, phases_.back().next.count());
    ever_filled_ = ever_filled_ | way[i];
  }
}

std::size_t Phases::phase_of(const Squares& boxes) const {
  std::size_t phase = phases_.size() - 1;
  while (!phases_[phase].filled.is_within(boxes)) --phase;
  return phase;
}

Headway Phases::headway_of(const Squares& boxes) const {
  const Phase& phase = phases_[phase_of(boxes)];
  return {phase.packed + (phase.next & boxes).count(), (phase.stranding & boxes).count()};
}

Headway Phases::headway_with(const Squares& boxes, Square square, Headway without,
                             std::size_t phase) const {
  if (ever_filled_.has(square)) return headway_of(boxes);
  return {without.packed, without.stranded + (phases_[phase].stranding.has(square) ? 1 : 0)};
}

}  // namespace crtr::sokoban
