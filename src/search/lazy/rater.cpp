#include "search/lazy/rater.h"

#include <algorithm>
#include <limits>

#include "core/watch.h"

namespace crtr {
namespace {

constexpr std::uint64_t kWorkPerChildState = 100;
constexpr std::uint64_t kWorkPerRating = 900;
constexpr std::uint64_t kWorkPerGoalCount = 80;
constexpr std::uint64_t kWorkPerLook = 600;
constexpr std::uint64_t kWorkPerListedMove = 50;
/// Of a batch of children, so that it stays in the cache.
constexpr std::size_t kBytesAtOnce = 1 << 17;

}  // namespace

std::size_t Rater::look_from(StateView state, std::size_t most) {
  const Scout::Listed listed = scout_.look_from(state, most);
  has_missed_moves_ |= listed.lacks_room;
  work_ += kWorkPerLook + state.size() / 8 + kWorkPerListedMove * listed.count;
  return listed.count;
}

void Rater::rate_states(StateView states, std::span<float> ratings) {
  const std::size_t size = problem_.start.size();
  std::ranges::fill(ratings, 0);
  if (slope_.heuristic != nullptr) {
    slope_.heuristic->score(std::array{Query{&problem_, slope_.goal, states, ratings}});
    work_ += (kWorkPerRating + size / 32) * ratings.size();
  }
  for (std::size_t i = 0; slope_.per_goal > 0 && i < ratings.size(); ++i) {
    const std::size_t left = scout_.goals_left(states.subspan(i * size, size)).value();
    ratings[i] += slope_.per_goal * static_cast<float>(left);
    work_ += kWorkPerGoalCount + size / 32;
  }
  work_ += (kWorkPerChildState + size / 32) * ratings.size();
  rated_ += ratings.size();
  // In this order `min` also replaces NaN, which would break the ordering.
  for (float& rating : ratings) rating = std::min(std::numeric_limits<float>::max(), rating);
}

float Rater::rate(StateView state) {
  float rating = 0;
  rate_states(state, {&rating, 1});
  return rating;
}

std::span<const float> Rater::rate_children(std::span<const std::uint32_t> places) {
  ratings_.resize(places.size());
  const std::size_t batch = std::max<std::size_t>(1, kBytesAtOnce / problem_.start.size());
  for (std::size_t first = 0; first < places.size(); first += batch) {
    if (first > 0) check_stop();
    const std::size_t count = std::min(batch, places.size() - first);
    children_.clear();
    for (const std::uint32_t place : places.subspan(first, count))
      scout_.add_child(place, children_);
    rate_states(children_.states, std::span(ratings_).subspan(first, count));
  }
  return ratings_;
}

}  // namespace crtr
