#include <cmath>

#include "search/lazy/descent.h"
#include "search/lazy/sub_search.h"

namespace crtr {
namespace {

/// About a move's worth. A smaller fall is often only the model's error.
constexpr float kWantedFall = 3;
constexpr std::size_t kPartsCompared = 3;
/// One lookahead plan may not be enough for a goal.
constexpr int kMostPlansInARescue = 4;

class HastySearch final : public SubSearch {
 public:
  HastySearch(const Rules& rules, const Problem& problem, Scout& scout, Slope slope,
              LookaheadHeuristic& lookahead)
      : SubSearch(rules, problem),
        rater_(problem, scout, slope),
        lookahead_(lookahead),
        descent_(rules, problem, rater_, kWantedFall) {
    note_missed_moves();
  }

  bool step() override {
    bool goes_on = true;
    if (path_.empty()) {
      arrive_at(0, rater_.rate(problem().start));
    } else if (const std::optional<WayDown::Way> way = descent_.take_way()) {
      arrive_at(follow(path_.back().node, way->moves), way->rating);
    } else if (descent_.is_hopeful()) {
      count_node_apart();
      descent_.step();
    } else {
      const std::uint64_t before = lookahead_.work();
      was_stuck_ = true;
      goes_on = rescue();
      add_work(lookahead_.work() - before);
    }
    take_work_of(rater_);
    return goes_on;
  }

  bool may_end_alone() const override { return true; }
  std::size_t bytes() const override {
    return bytes_with(path_.size()) + rater_.bytes() + descent_.bytes();
  }

 private:
  struct Stop {
    NodeId node = 0;
    float rating = 0;
    std::size_t goals_left = 0;
  };

  Stop stop_at(NodeId node, float rating) {
    return {node, rating, rater_.scout().goals_left(state_of(node)).value()};
  }

  void arrive_at(NodeId node, float rating) {
    const Stop& stop = path_.emplace_back(stop_at(node, rating));
    // Once it has been rescued, a lower rating may be no more than the model's folly.
    const bool is_nearer = stop.goals_left < fewest_left_;
    if (is_nearer || !was_stuck_) note_estimate(node, -static_cast<float>(++advances_));
    if (is_nearer) setback_ = 0;
    fewest_left_ = std::min(fewest_left_, stop.goals_left);
    note_left(static_cast<double>(stop.goals_left));
    if (goal()) return;
    const State before = tree().copy_of(tree().parent(node));
    descent_.begin(state_of(node), before, rating, nullptr);
  }

  /// The last moves may have spoilt something, so each time in vain it goes back further.
  bool rescue() {
    if (setback_ > 2 * longest_path_) return false;
    longest_path_ = std::max(longest_path_, path_.size());
    path_.resize(path_.size() - std::min(setback_, path_.size() - 1));
    setback_ += 1 + setback_ / 2;
    std::optional<Stop> end = path_.back();
    for (int plans = 0; plans < kMostPlansInARescue && end && !goal(); ++plans) {
      end = best_plan_from(*end);
      if (end && end->goals_left < path_.back().goals_left) {
        arrive_at(end->node, end->rating);
        break;
      }
    }
    return true;
  }

  std::optional<Stop> best_plan_from(const Stop& from) {
    if (std::isinf(lookahead_.evaluate(state_of(from.node)))) return std::nullopt;
    std::optional<Stop> best;
    std::pair<bool, double> highest;
    for (std::size_t part = 0; part < kPartsCompared && !goal(); ++part) {
      const std::optional<Plan> plan = lookahead_.lookahead_plan(part);
      if (!plan) break;
      if (plan->empty()) continue;
      const NodeId node = follow(from.node, *plan);
      const Stop end = stop_at(node, rater_.rate(state_of(node)));
      const std::pair merit(end.goals_left < from.goals_left,
                            (from.rating - end.rating) / static_cast<double>(plan->size()));
      if (!best || merit > highest) std::tie(best, highest) = std::pair(end, merit);
    }
    return best;
  }

  Rater rater_;
  LookaheadHeuristic& lookahead_;
  Descent descent_;
  std::vector<Stop> path_;
  std::size_t fewest_left_ = SIZE_MAX, advances_ = 0;
  std::size_t setback_ = 0, longest_path_ = 0;
  bool was_stuck_ = false;
};

}  // namespace

std::unique_ptr<SubSearch> hasty_search(const Rules& rules, const Problem& problem, Scout& scout,
                                        Slope slope, LookaheadHeuristic& lookahead) {
  return std::make_unique<HastySearch>(rules, problem, scout, slope, lookahead);
}

}  // namespace crtr
