#include "search/lazy/descent.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace crtr {
namespace {

/// Of a usual move's cost.
constexpr Cost kChargePerMove = 0.1;
/// For a whole descent, shared out among the parts of the goal. A state with more moves than its
/// share has the others rated only if none of those leads down.
constexpr std::size_t kRatingsToShare = 500'000;
constexpr std::size_t kLeastRated = 64;
/// Likewise, the work to look past ways that fall too little.
constexpr std::uint64_t kPatienceToShare = 100'000'000;
constexpr std::uint64_t kMostPatience = 5'000'000;
/// After the same kind of move has won so often, any of the first few moves that is like it will
/// do.
constexpr int kLeastStreak = 3;
constexpr std::size_t kFirstFew = 8;
/// Before anything else is tried, a way down gets this much work, or this many times the most that
/// one has needed.
constexpr std::uint64_t kHeadStart = 2'000'000;
constexpr std::uint64_t kHeadStartGrowth = 3;

}  // namespace

Descent::Descent(const Rules& rules, const Problem& problem, Rater& rater, float wanted_fall)
    : rater_(rater),
      way_(rules, problem, rater,
           rules.has_move_costs() ? kChargePerMove * rules.usual_move_cost(problem) : 0,
           wanted_fall),
      head_start_(kHeadStart) {
  const std::size_t parts = rater.scout().goals_left(problem.start).value_or(0) + 1;
  most_rated_ = std::max(kLeastRated, kRatingsToShare / parts);
  patience_ = std::min(kPatienceToShare / parts, kMostPatience);
}

std::size_t Descent::list(StateView state, std::size_t most) {
  places_.resize(std::min(rater_.look_from(state, most), most));
  std::iota(places_.begin(), places_.end(), 0);
  return places_.size();
}

bool Descent::begin(StateView state, StateView before, float rating, const OnChild& on_child) {
  is_taken_ = false;
  spent_ = 0;
  if (goes_on_with_streak(state, rating)) {
    spent_ = patience_;
    return false;
  }
  way_.begin(state, rating);
  const std::size_t count = list(state, SIZE_MAX);
  had_many_moves_ = count > kLeastRated;
  if (count > most_rated_) {
    // Those that were rated in vain the last time come last.
    std::ranges::rotate(places_, places_.begin() + static_cast<std::ptrdiff_t>(skipped_ % count));
    rater_.scout().sort_by_bearing(before, places_);
  }
  std::size_t rated = 0;
  for (std::size_t batch = most_rated_; rated < count && !way_.has_way(); batch *= 2) {
    const auto places = std::span(places_).subspan(rated, std::min(batch, count - rated));
    const std::span<const float> ratings = rater_.rate_children(places);
    for (std::size_t i = 0; i < places.size(); ++i) {
      way_.add_child(places[i], ratings[i]);
      if (on_child) on_child(rater_.scout().move(places[i]), ratings[i]);
    }
    rated += places.size();
  }
  skipped_ += rated;
  return rated == count;
}

bool Descent::goes_on_with_streak(StateView state, float rating) {
  if (streak_ < kLeastStreak || !had_many_moves_) return false;
  way_.begin(state, rating);
  list(state, kFirstFew);
  const std::span<const float> ratings = rater_.rate_children(places_);
  for (const std::uint32_t place : places_) way_.add_child(place, ratings[place]);
  return way_.has_way() && is_like_the_last(way_.way());
}

bool Descent::is_like_the_last(const WayDown::Way& way) const {
  return way.moves.size() == 1 && way.cost == last_.cost &&
         std::abs(way.fall - last_.fall) <= 0.01F * last_.fall;
}

void Descent::step() {
  const std::uint64_t before = rater_.work();
  way_.step();
  spent_ += rater_.work() - before;
}

std::optional<WayDown::Way> Descent::take_way() {
  if (can_go_on() || !way_.has_way() || std::exchange(is_taken_, true)) return std::nullopt;
  if (spent_ > patience_) head_start_ = std::max(head_start_, kHeadStartGrowth * spent_);
  const WayDown::Way way = way_.way();
  streak_ = is_like_the_last(way) ? streak_ + 1 : 0;
  return last_ = way;
}

}  // namespace crtr
