#include "puzzles/sokoban/ends/front.h"

#include <cmath>

#include "puzzles/sokoban/level.h"

namespace crtr::sokoban {

Front::Front(std::shared_ptr<const Terrain> terrain, Travel travel, Style style,
             Explorer::Rate rate, Meets meets)
    : terrain_(std::move(terrain)),
      travel_(travel),
      style_(style),
      meets_(std::move(meets)),
      outlook_(*terrain_, travel, std::move(rate)) {
  const Problem& level = terrain_->level;
  if (travel == Travel::forwards) store(level.start, kNoNode);
  // The player may end in any part of the floor.
  for (Squares left = terrain_->floor - terrain_->targets;
       travel == Travel::backwards && !left.empty(); left = left - left.region_of(left.first()))
    store(make_state(cell_of(level, left.first()), targets_of(level)), kNoNode);
  unexpanded_ = nodes_.size();
}

std::optional<std::uint32_t> Front::store(State state, std::uint32_t parent) {
  const Squares boxes = terrain_->boxes_in(state);
  const Squares reach = (terrain_->floor - boxes).region_of(terrain_->player_in(state));
  const auto [node, fresh] = numbers_.insert(key_of(boxes, reach), nodes_.size());
  if (!fresh) return std::nullopt;
  nodes_.push_back({std::move(state), parent});
  return node;
}

bool Front::advance() {
  if (unexpanded_ > 0) {
    expand(--unexpanded_, 0);
    return true;
  }
  if (by_kind_.empty()) return false;
  Queue* queue = &all_;
  is_turn_of_all_ = !is_turn_of_all_ && !all_.empty();
  if (!is_turn_of_all_) {
    // Turns go towards the goal, so that a run of good hauls takes one round.
    auto next = by_kind_.lower_bound(last_kind_);
    next = std::prev(next == by_kind_.begin() ? by_kind_.end() : next);
    last_kind_ = next->first;
    queue = &next->second;
  }
  if (queue->empty()) {
    by_kind_.erase(last_kind_);
    return true;
  }
  const Waiting haul = queue->top();
  queue->pop();
  State state = terrain_->after_haul(nodes_[haul.parent].state, haul.from, haul.to, haul.player);
  if (const auto node = store(std::move(state), haul.parent)) expand(*node, haul.unadvised);
  return true;
}

void Front::expand(std::uint32_t node, std::uint16_t unadvised) {
  if (!outlook_.look_from(nodes_[node].state)) return;
  if (outlook_.estimate() < least_estimate_)
    std::tie(nearest_, least_estimate_) = std::pair(node, outlook_.estimate());
  std::vector<Haul>& hauls = outlook_.hauls();
  for (const Haul& haul : hauls) {
    if (!meets_(haul.key)) continue;
    meeting_ = {terrain_->after_haul(nodes_[node].state, haul.from, haul.to, haul.player), node};
    return;
  }
  std::erase_if(hauls, [&](const Haul& haul) { return find(haul.key) != nullptr; });
  outlook_.advise();
  const Traits& traits = outlook_.traits();
  Queue& own = by_kind_[{traits.stranded, -traits.packed, traits.regions}];
  if (style_ == Style::by_estimate) return file_by_estimate(node, own);
  file_by_advice(node, unadvised, own);
}

void Front::file_by_estimate(std::uint32_t node, Queue& own) {
  for (Haul& haul : outlook_.hauls()) {
    if ((!haul.is_single && !haul.is_advised) || !std::isfinite(outlook_.rate(haul))) continue;
    for (Queue* queue : {&own, &all_})
      queue->emplace(haul.estimate, node, haul.from, haul.to, haul.player);
  }
}

void Front::file_by_advice(std::uint32_t node, std::uint16_t unadvised, Queue& own) {
  // In pushes.
  constexpr float kUnadvised = 1000;
  constexpr float kTrait = 3;
  constexpr float kLesserTrait = 0.3F;
  constexpr std::ptrdiff_t kMostFiled = 64;
  std::vector<Waiting> ranked;
  for (const Haul& haul : outlook_.hauls()) {
    const auto& [packed, stranded, regions, hindrances, touched] = haul.traits;
    const int strays = unadvised + (haul.is_advised ? 0 : 1);
    const float rank = kUnadvised * static_cast<float>(strays) + haul.estimate +
                       kTrait * static_cast<float>(regions + stranded - packed) +
                       kLesserTrait * static_cast<float>(hindrances - touched);
    if (std::isfinite(rank))
      ranked.emplace_back(rank, node, haul.from, haul.to, haul.player, strays);
  }
  const auto end = ranked.begin() + std::min(kMostFiled, std::ssize(ranked));
  std::ranges::nth_element(ranked, end, {}, &Waiting::rank);
  std::for_each(ranked.begin(), end, [&](const Waiting& haul) { own.push(haul); });
}

std::vector<State> Front::way_to(std::uint32_t node) const {
  std::vector<State> way;
  for (; node != kNoNode; node = nodes_[node].parent) way.push_back(nodes_[node].state);
  return {way.rbegin(), way.rend()};
}

std::vector<State> Front::way_to_meeting() const {
  std::vector<State> way = way_to(meeting_.parent);
  way.push_back(meeting_.state);
  return way;
}

}  // namespace crtr::sokoban
