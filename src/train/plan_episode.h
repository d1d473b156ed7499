#pragma once

#include "method/decoys.h"
#include "train/episodes.h"

namespace crtr {

/// A state that should seem further from the goal than the plan's state at `time`, once the cost
/// of getting to each is counted.
struct Rival {
  std::uint32_t time = 0;
  State state;
  Cost extra_cost = 0;  ///< Of reaching it, over that of reaching the plan's state.
};

/// The mean cost of a plan's moves, and at least 1.
double usual_cost(const Rules& rules, const Demonstration& demonstration);

/// The states along a plan. It keeps those rather than observations, which are many times larger.
class PlanEpisode final : public Episode {
 public:
  /// Costs are counted in units of `cost_unit`. `rivals` are in the order of their times. `decoys`
  /// must outlive the episode.
  PlanEpisode(const Domain& domain, const Features& features, Demonstration demonstration,
              const Recipe& recipe, double cost_unit, std::vector<Rival> rivals = {},
              const method::Decoys* decoys = nullptr);

  std::size_t length() const override { return moves_ + (ends_with_goal_ ? 2 : 1); }
  void observe(std::size_t time, Observations& out) const override;
  double cost_left(std::size_t time) const override {
    return left_[std::min(time, moves_)] / cost_unit_;
  }
  double baseline(std::size_t time) const override {
    return baseline_of(state(std::min(time, moves_)));
  }
  std::optional<std::size_t> draw_hold_up(Rng& rng) const override {
    if (rivals_.empty()) return std::nullopt;
    return rivals_[rng.below(rivals_.size())].time;
  }
  Cost look_ahead(std::size_t time, Observations& out, std::vector<Cost>& costs) const override;
  void add_siblings(std::size_t time, int most, Rng& rng, Observations& out,
                    std::vector<double>& extra_costs) const override;
  const Plan& plan() const override { return plan_; }

 private:
  StateView state(std::size_t time) const {
    return StateView(states_).subspan(time * problem_.start.size(), problem_.start.size());
  }
  Cost cost_from(std::size_t time, Move move) const {
    return domain_.has_move_costs() ? domain_.move_cost(problem_, state(time), move) : 1;
  }
  /// Whether the plan makes `move` after `time`, and all the moves between commute with it.
  bool could_go_first(std::size_t time, Move move) const;
  double baseline_of(StateView state) const;
  /// If the domain has a lookahead heuristic, cuts `moves` to `most` and gives its regret for
  /// each.
  std::vector<std::optional<Cost>> regrets_at(std::size_t time, Plan& moves, int most) const;

  const Domain& domain_;
  const Features& features_;
  Problem problem_;
  Plan plan_;
  std::size_t moves_;
  double cost_unit_;
  std::vector<Rival> rivals_;
  const method::Decoys* decoys_;
  double decoy_chance_;
  std::vector<std::uint8_t> states_;
  std::vector<float> left_;
  bool corrects_;
  bool must_fall_;
  bool reorders_;
  bool ends_with_goal_ = false;
};

}  // namespace crtr
