#pragma once

#include "crtr/heuristic.h"
#include "crtr/scout.h"

namespace crtr {

/// What a state is rated by: a heuristic, if there is one, and so much for each part of the goal
/// that is false.
struct Slope {
  Heuristic* heuristic = nullptr;
  const Goal* goal = nullptr;
  float per_goal = 0;
};

/// Rates states, and the children of the one where a scout stands. Lower is nearer to the goal.
class Rater {
 public:
  /// All must outlive it.
  Rater(const Problem& problem, Scout& scout, Slope slope)
      : problem_(problem), scout_(scout), slope_(slope) {}

  Scout& scout() const { return scout_; }
  /// Returns how many moves are listed.
  std::size_t look_from(StateView state, std::size_t most = SIZE_MAX);
  /// Whether the rules have had no room for some move.
  bool has_missed_moves() const { return has_missed_moves_; }
  float rate(StateView state);
  /// Valid until the next call.
  std::span<const float> rate_children(std::span<const std::uint32_t> places);
  /// Whether a move makes something true that `is_new` says is new. It is asked about each.
  template <class IsNew>
  bool has_news(std::size_t place, const IsNew& is_new) {
    work_ += kWorkPerGains;
    bool has_some = false;
    for (const std::uint64_t gain : scout_.gains(place)) has_some |= is_new(gain);
    return has_some;
  }

  /// About the nanoseconds that it has spent.
  std::uint64_t work() const { return work_; }
  void add_work(std::uint64_t work) { work_ += work; }
  std::size_t rated() const { return rated_; }
  std::size_t bytes() const { return children_.states.capacity(); }

 private:
  static constexpr std::uint64_t kWorkPerGains = 100;

  void rate_states(StateView states, std::span<float> ratings);

  const Problem& problem_;
  Scout& scout_;
  Slope slope_;
  bool has_missed_moves_ = false;
  Successors children_;
  std::vector<float> ratings_;
  std::uint64_t work_ = 0;
  std::size_t rated_ = 0;
};

}  // namespace crtr
