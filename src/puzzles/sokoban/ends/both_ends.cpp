#include "puzzles/sokoban/ends/both_ends.h"

#include <array>

#include "puzzles/sokoban/ends/front.h"
#include "puzzles/sokoban/push_plans.h"

namespace crtr::sokoban {
namespace {

/// The pushes of the haul between two states.
std::vector<Push> haul_between(StateView from, StateView to, const Terrain& terrain, Hauls& hauls) {
  const Squares before = terrain.boxes_in(from);
  const Squares after = terrain.boxes_in(to);
  const Squares open = terrain.floor - before;
  const Squares reach = open.region_of(terrain.player_in(from));
  std::vector<Push> pushes;
  // A box may go round and come back, with the player on another side of it.
  (before == after ? before : before - after).for_each([&](Square box) {
    if (!pushes.empty()) return;
    hauls.find(
        Travel::forwards, open, box, open.with(box).region_of(box), reach,
        [](Push /*push*/, bool /*is_first*/) { return true; },
        [&](Square /*square*/, const Squares& now, const Squares& now_open) {
          if (terrain.floor - now_open == after && now.has(terrain.player_in(to)))
            pushes = hauls.pushes();
          return pushes.empty();
        });
  });
  return pushes;
}

/// The level whose targets are where `state` has its boxes.
Problem aimed_at(Problem level, StateView state) {
  std::ranges::replace(level.context, kTarget, kFloor);
  for (const int box : boxes_of(state)) level.context[box] = kTarget;
  return level;
}

/// Four fronts share the work. A plan is found where one that goes forwards meets the one that goes
/// back.
class BothEnds final : public Explorer {
 public:
  BothEnds(const Problem& level, Rate rate)
      : terrain_(std::make_shared<const Terrain>(level)), rate_(std::move(rate)) {
    open(kBack, terrain_, Travel::backwards, Front::Style::by_estimate);
    open(kAhead, terrain_, Travel::forwards, Front::Style::by_estimate);
    open(kAdvised, terrain_, Travel::forwards, Front::Style::by_advice);
  }

  bool advance() override {
    if (work_of(turn_) >= until_) take_next_turn();
    std::optional<Front>& front = fronts_.at(turn_);
    if (front.value().advance()) return !meeting_;
    close(turn_);
    until_ = 0;
    return turn_ != kBack && turn_ != kAhead;
  }

  std::int64_t nodes() const override {
    std::size_t nodes = closed_nodes_;
    for (const std::optional<Front>& front : fronts_) nodes += front ? front->nodes() : 0;
    return static_cast<std::int64_t>(nodes);
  }

  std::optional<Plan> plan() const override {
    if (!meeting_) return std::nullopt;
    std::vector<State> there = fronts_.at(turn_).value().way_to_meeting();
    std::vector<State> back = fronts_.at(meeting_->first).value().way_to(meeting_->second);
    if (turn_ == kBack) std::swap(there, back);
    there.insert(there.end(), back.rbegin() + 1, back.rend());
    Hauls hauls;
    std::vector<Push> pushes;
    for (std::size_t i = 1; i < there.size(); ++i)
      std::ranges::copy(haul_between(there[i - 1], there[i], *terrain_, hauls),
                        std::back_inserter(pushes));
    return plan_of_pushes(terrain_->level, std::move(pushes));
  }

 private:
  /// The last aims at the state nearest to the start that the way back has come to.
  enum Role : std::uint8_t { kBack, kAhead, kAdvised, kToMeet, kRoles };

  void open(Role role, std::shared_ptr<const Terrain> terrain, Travel travel, Front::Style style) {
    close(role);
    fronts_.at(role).emplace(std::move(terrain), travel, style, rate_,
                             [this, travel](std::uint64_t key) { return meets(travel, key); });
  }

  void close(Role role) {
    std::optional<Front>& front = fronts_.at(role);
    closed_work_.at(role) += front ? front->work() : 0;
    closed_nodes_ += front ? front->nodes() : 0;
    front.reset();
  }

  bool meets(Travel travel, std::uint64_t key) {
    for (std::size_t role = 0; role < kRoles && !meeting_; ++role) {
      const std::optional<Front>& other = fronts_.at(role);
      if (!other || other->travel() == travel) continue;
      if (const std::uint32_t* node = other->find(key)) meeting_.emplace(role, *node);
    }
    return meeting_.has_value();
  }

  double work_of(std::size_t role) const {
    const std::optional<Front>& front = fronts_.at(role);
    return closed_work_.at(role) + (front ? front->work() : 0);
  }

  /// The aim changes ever more seldom, so that each gets as long as all before it.
  void renew_aim() {
    const Front& back = fronts_[kBack].value();
    if (back.work() < next_aim_) return;
    next_aim_ = 2 * back.work();
    if (std::exchange(aim_, back.nearest()) == back.nearest() && fronts_[kToMeet]) return;
    closed_work_[kToMeet] += fronts_[kToMeet] ? 0 : std::max(0.0, back.work() - work_of(kToMeet));
    const Problem aimed = aimed_at(terrain_->level, back.way_to(aim_).back());
    open(kToMeet, std::make_shared<const Terrain>(aimed), Travel::forwards,
         Front::Style::by_estimate);
  }

  void take_next_turn() {
    // Long enough that changing between levels costs little.
    constexpr double kTurn = 2000;
    renew_aim();
    turn_ = kBack;
    for (const Role role : {kAhead, kAdvised, kToMeet}) {
      if (fronts_.at(role) && work_of(role) < work_of(turn_)) turn_ = role;
    }
    until_ = work_of(turn_) + kTurn;
  }

  std::shared_ptr<const Terrain> terrain_;
  Rate rate_;
  std::array<std::optional<Front>, kRoles> fronts_;
  std::array<double, kRoles> closed_work_{};
  std::size_t closed_nodes_ = 0;
  Role turn_ = kBack;
  double until_ = 0;
  double next_aim_ = 10'000;
  std::uint32_t aim_ = 0;
  /// The other front's role, and its node.
  std::optional<std::pair<std::size_t, std::uint32_t>> meeting_;
};

}  // namespace

std::unique_ptr<Explorer> explore_from_both_ends(const Problem& level, Explorer::Rate rate) {
  return std::make_unique<BothEnds>(level, std::move(rate));
}

}  // namespace crtr::sokoban
