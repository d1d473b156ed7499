#include "puzzles/sokoban/ends/outlook.h"

#include <cmath>

#include "core/key_table.h"
#include "core/watch.h"
#include "puzzles/sokoban/analyst.h"

namespace crtr::sokoban {
namespace {

std::uint64_t key_of_boxes(const Squares& boxes) {
  std::uint64_t key = 0;
  boxes.for_each([&](Square box) { key ^= mixed(box, 0); });
  return key;
}

/// Going backwards, it counts to leave a target and to come to a start.
int unpacked(const Squares& boxes, const Terrain& terrain) {
  return (boxes & terrain.starts).count() + (boxes - terrain.targets).count();
}

}  // namespace

std::uint64_t key_of(const Squares& boxes, const Squares& reach) {
  return mixed(key_of_boxes(boxes), reach.first());
}

Outlook::Outlook(const Terrain& terrain, Travel travel, Explorer::Rate rate)
    : terrain_(terrain),
      travel_(travel),
      rate_(std::move(rate)),
      to_starts_(terrain.from_starts()),
      hindrances_(terrain.hindering.size()) {
  if (travel == Travel::forwards) phases_.emplace(terrain);
}

double Outlook::work() const {
  const double each_rating = travel_ == Travel::forwards ? 4 : 1;
  return 0.3 * static_cast<double>(finder_.work()) + each_rating * static_cast<double>(ratings_) +
         4 * static_cast<double>(checks_);
}

float Outlook::estimate_of(StateView state) {
  ++ratings_;
  if (travel_ == Travel::forwards) return rate_(terrain_.level, state);
  std::vector<int> boxes;
  terrain_.boxes_in(state).for_each([&](Square box) { boxes.push_back(box); });
  const std::optional<int> pushes = to_starts_.solve(terrain_.from_starts(), boxes);
  return pushes ? static_cast<float>(*pushes) : HUGE_VALF;
}

bool Outlook::look_from(StateView state) {
  state_ = state;
  hauls_.clear();
  const Squares boxes = terrain_.boxes_in(state);
  const Squares open = terrain_.floor - boxes;
  const Squares reach = open.region_of(terrain_.player_in(state));
  regions_.assign(1, reach);
  for (Squares left = open - reach; !left.empty(); left = left - regions_.back())
    regions_.push_back(left.region_of(left.first()));
  own_ = {.packed = unpacked(boxes, terrain_),
          .regions = static_cast<int>(regions_.size()),
          .touched = (reach.grown() & boxes).count()};
  if (travel_ == Travel::forwards) {
    ++checks_;
    allowed_ = Analyst::of(terrain_.level, state).pushes();
    if (allowed_.empty()) return false;
    const auto [packed, stranded] = phases_.value().headway_of(boxes);
    std::tie(own_.packed, own_.stranded) = std::pair(packed, stranded);
    std::ranges::fill(hindrances_, 0);
    boxes.for_each([&](Square box) {
      own_.hindrances += hindrances_[box];
      for (const Square other : terrain_.hindering[box]) ++hindrances_[other];
    });
  }
  estimate_ = estimate_of(state);
  if (!std::isfinite(estimate_)) return false;
  const Maze* maze =
      travel_ == Travel::forwards ? &Analyst::of(terrain_.level, state).maze() : nullptr;
  (boxes & reach.grown()).for_each([&](Square box) {
    check_stop_at(finder_.work());
    if (maze == nullptr || maze->floor().has(box)) list_hauls(box, boxes, reach, maze);
  });
  return true;
}

/// There is a maze only going forwards.
void Outlook::list_hauls(Square box, const Squares& boxes, const Squares& reach, const Maze* maze) {
  Squares others = boxes;
  others.remove(box);
  const std::uint64_t others_key = key_of_boxes(others);
  const std::size_t phase = phases_ ? phases_->phase_of(others) : 0;
  const Headway without =
      phases_ ? phases_->headway_of(others) : Headway{unpacked(others, terrain_)};
  const auto pushes_left = [&](Square square, Square player) {
    return maze != nullptr ? maze->nearest(maze->place(square, player))
                           : terrain_.from_nearest_start[square];
  };
  const auto allows = [&](Push push, bool is_first) {
    if (maze == nullptr) return terrain_.from_nearest_start[push.to()] != Maze::kNever;
    if (is_first) return std::ranges::binary_search(allowed_, push);
    return maze->floor().has(push.to()) && maze->nearest(maze->place_after(push)) != Maze::kNever;
  };
  const int before = pushes_left(box, reach.first());
  const Squares old_floor = reach.with(box);
  Squares room = old_floor;
  int elsewhere = 0;
  for (const Squares& region : regions_) {
    if (std::ranges::any_of(kSquareStep, [&](int step) { return region.has(box + step); }))
      room = room | region;
    else
      ++elsewhere;
  }
  finder_.find(travel_, terrain_.floor - boxes, box, room, reach, allows,
               [&](Square to, const Squares& after, const Squares& open) {
                 const Squares moved = terrain_.floor - open;
                 if (maze != nullptr && freezes_astray(*maze, moved, to)) return true;
                 const Square player = after.first();
                 const auto [packed, stranded] =
                     phases_ ? phases_->headway_with(moved, to, without, phase)
                             : Headway{without.packed + (terrain_.starts.has(to) ? 1 : 0) +
                                       (terrain_.targets.has(to) ? 0 : 1)};
                 const int with_itself =
                     phases_ ? static_cast<int>(std::ranges::count(terrain_.hindering[box], to))
                             : 0;
                 hauls_.push_back(
                     {.from = box,
                      .to = to,
                      .player = player,
                      .key = mixed(others_key ^ mixed(to, 0), player),
                      .traits = {packed, stranded, elsewhere + finder_.parts(),
                                 own_.hindrances - hindrances_[box] + hindrances_[to] - with_itself,
                                 (after.grown() & moved).count()},
                      .estimate = estimate_ + static_cast<float>(pushes_left(to, player) - before),
                      .is_single = finder_.is_single(),
                      .opens = !after.is_within(old_floor)});
                 return true;
               });
}

float Outlook::rate(Haul& haul) {
  if (!std::exchange(haul.is_rated, true))
    haul.estimate = estimate_of(terrain_.after_haul(state_, haul.from, haul.to, haul.player));
  return haul.estimate;
}

bool Outlook::is_alive(Haul& haul) {
  if (!std::isfinite(rate(haul))) return false;
  if (travel_ == Travel::backwards) return true;
  ++checks_;
  Analyst& analyst =
      Analyst::of(terrain_.level, terrain_.after_haul(state_, haul.from, haul.to, haul.player));
  return analyst.pushes_left() == 0 || !analyst.pushes().empty();
}

/// Among the few that rank lowest, the estimate decides.
template <class Wants, class Rank>
void Outlook::advise(const Wants& wants, const Rank& rank) {
  constexpr std::ptrdiff_t kMostRated = 8;
  std::vector<Haul*> wanted;
  for (Haul& haul : hauls_) {
    if (wants(haul)) wanted.push_back(&haul);
  }
  const auto end = wanted.begin() + std::min(kMostRated, std::ssize(wanted));
  std::ranges::partial_sort(wanted, end, {}, [&](const Haul* haul) {
    return std::tuple(rank(haul->traits), haul->traits.hindrances, -haul->traits.touched,
                      haul->estimate, haul);
  });
  for (auto first = wanted.begin(); first != end;) {
    const auto last = std::find_if(
        first, end, [&](const Haul* haul) { return rank(haul->traits) != rank((*first)->traits); });
    for (auto each = first; each != last; ++each) rate(**each);
    std::ranges::sort(first, last, {},
                      [](const Haul* haul) { return std::pair(haul->estimate, haul); });
    for (; first != last; ++first) {
      if (!is_alive(**first)) continue;
      (*first)->is_advised = true;
      return;
    }
  }
}

void Outlook::advise() {
  const auto keeps = [&](const Haul& haul) { return haul.traits.packed >= own_.packed; };
  advise(
      [&](const Haul& haul) {
        return haul.traits.packed > own_.packed && haul.traits.stranded <= own_.stranded;
      },
      [](const Traits& after) { return std::tuple(after.stranded, -after.packed, after.regions); });
  advise(
      [&](const Haul& haul) { return keeps(haul) && haul.traits.regions < own_.regions; },
      [](const Traits& after) { return std::tuple(after.regions, -after.packed, after.stranded); });
  advise(
      [&](const Haul& haul) {
        return keeps(haul) && haul.traits.hindrances < own_.hindrances &&
               haul.traits.regions <= own_.regions;
      },
      [](const Traits& after) { return std::pair(after.hindrances, after.regions); });
  advise([&](const Haul& haul) { return keeps(haul) && haul.traits.stranded < own_.stranded; },
         [](const Traits& after) { return std::pair(after.stranded, after.regions); });
  advise(
      [&](const Haul& haul) {
        return keeps(haul) && haul.opens && haul.traits.touched > own_.touched;
      },
      [](const Traits& after) { return std::tuple(-after.packed, after.regions, -after.touched); });
}

}  // namespace crtr::sokoban
