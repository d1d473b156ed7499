#include "solve/term_heuristic.h"

#include <algorithm>
#include <cmath>

#include "core/key_table.h"
#include "core/watch.h"

namespace crtr {
namespace {

/// Sums are whole numbers, so that a state's does not depend on the states that came before.
class TermHeuristic final : public Heuristic {
 public:
  TermHeuristic(const Rules& rules, const Features& features, RateTerm rate)
      : rules_(rules), features_(features), rate_(std::move(rate)) {}

  std::size_t efficient_batch() const override { return 1; }

  Goal take_goal(const Problem& problem) override {
    const bool has_costs = rules_.has_move_costs();
    const auto scale = std::make_shared<Scale>();
    begin(problem, scale);
    if (has_costs)
      *scale = {static_cast<float>(rules_.usual_move_cost(problem)),
                kDeepestFall * terms_at_start_};
    return {.prepared = scale};
  }

  float to_moves(const Goal& goal, float distance) const override {
    const auto [unit, offset] = *static_cast<const Scale*>(goal.prepared.get());
    return (offset > 0 ? std::max(distance + offset, 0.F) : distance) * unit;
  }

  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      if (remembered_.size() > kMostRemembered) {
        remembered_ = {};
        followed_ = nullptr;
      }
      if (query.goal->prepared != followed_) begin(*query.problem, query.goal->prepared);
      const std::size_t size = query.problem->start.size();
      for (std::size_t i = 0; i < query.count(); ++i) {
        add_up(query.states.subspan(i * size, size));
        // Only differences within a problem mean anything, and a float keeps more of them near 0.
        query.distances[i] =
            static_cast<float>(static_cast<double>(sum_ - at_start_) / (kUnit * kParts));
      }
    }
  }

 private:
  /// A sum falls below 0 on the way. With costs, A* rates a goal as 0 and takes it in its turn, so
  /// the offset must put every other state above that.
  struct Scale {
    float unit = 1, offset = 0;
  };

  /// Of a sum, for each term of the start.
  static constexpr float kDeepestFall = 64;
  static constexpr double kUnit = 1 << 16;
  static constexpr double kParts = 16;  ///< Of a count.
  static constexpr double kLargestRating = 1e6;
  static constexpr std::size_t kMostRemembered = 1 << 21;

  void begin(const Problem& problem, std::shared_ptr<const void> goal) {
    followed_ = nullptr;
    tracker_ = features_.track_terms(problem);
    sum_ = 0;
    terms_at_start_ = static_cast<float>(add_up(problem.start));
    at_start_ = sum_;
    followed_ = std::move(goal);
  }

  /// Returns the number of changes.
  std::size_t add_up(StateView state) {
    // A sum that is stopped halfway has to begin again.
    auto followed = std::exchange(followed_, nullptr);
    const std::span<const TermTracker::Change> changes = tracker_->go_to(state);
    for (std::size_t i = 0; i < changes.size(); ++i) {
      const std::int64_t* known = remembered_.find(changes[i].key);
      sum_ += parts_of(changes[i].count) *
              (known != nullptr ? *known : rate(changes[i].key, tracker_->cells_of(i)));
    }
    followed_ = std::move(followed);
    return changes.size();
  }

  /// Inline, where `llround` would be a call.
  static std::int64_t parts_of(double count) {
    return static_cast<std::int64_t>(count * kParts + std::copysign(0.5, count));
  }

  std::int64_t rate(std::uint64_t key, const std::vector<Cell>& cells) {
    check_stop();
    const double rating = std::clamp<double>(rate_(cells), -kLargestRating, kLargestRating);
    return remembered_.insert(key, std::llround(rating * kUnit)).first;
  }

  const Rules& rules_;
  const Features& features_;
  RateTerm rate_;
  KeyTable<std::int64_t> remembered_;
  std::shared_ptr<const void> followed_;  ///< The goal of the problem that the tracker is in.
  std::unique_ptr<TermTracker> tracker_;
  std::int64_t sum_ = 0, at_start_ = 0;
  float terms_at_start_ = 0;
};

}  // namespace

std::unique_ptr<Heuristic> term_heuristic(const Rules& rules, const Features& features,
                                          RateTerm rate) {
  return std::make_unique<TermHeuristic>(rules, features, std::move(rate));
}

}  // namespace crtr
