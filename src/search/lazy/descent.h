#pragma once

#include "search/lazy/way_down.h"

namespace crtr {

/// Finds one way down after another. Where a state has thousands of moves, it rates only as many
/// as it takes, so that a step costs about the same in a problem of any size.
class Descent {
 public:
  using OnChild = std::function<void(Move, float rating)>;

  /// All must outlive it. The fall is a WayDown's.
  Descent(const Rules& rules, const Problem& problem, Rater& rater, float wanted_fall);

  /// `before` is the state's parent. Returns whether all its children were rated.
  bool begin(StateView state, StateView before, float rating, const OnChild& on_child);

  /// Whether it would pay to `step` before anything else is tried.
  bool is_hopeful() const { return can_go_on() && (way_.has_way() || spent_ < head_start_); }
  bool can_go_on() const { return !way_.is_done() && (!way_.has_way() || spent_ < patience_); }
  void step();
  /// Once, when it has no better to find.
  std::optional<WayDown::Way> take_way();
  std::size_t bytes() const { return way_.bytes(); }

 private:
  bool goes_on_with_streak(StateView state, float rating);
  bool is_like_the_last(const WayDown::Way& way) const;
  std::size_t list(StateView state, std::size_t most);

  Rater& rater_;
  WayDown way_;
  bool is_taken_ = true;
  std::uint64_t spent_ = 0, head_start_;

  std::size_t most_rated_;
  std::uint64_t patience_;  ///< To look for a better way than one that it has.
  std::size_t skipped_ = 0;
  bool had_many_moves_ = false;
  int streak_ = 0;
  WayDown::Way last_;
  std::vector<std::uint32_t> places_;
};

}  // namespace crtr
