#include "progress/landmarks.h"

#include <cmath>
#include <numeric>

#include "core/watch.h"
#include "progress/algebra.h"

namespace crtr::progress {
namespace {

constexpr std::size_t kStepsInPool = Landmarks::kStepsEach;
constexpr std::size_t kStepsInAPool = 8;
constexpr std::size_t kEpisodesInAPool = 4;

using Rows = std::vector<std::size_t>;

/// Over the first `each` steps of every episode.
float third_nearest(std::vector<float>& squares, std::size_t each) {
  const std::size_t episodes = squares.size() / kStepsInPool;
  for (std::size_t episode = 0; episode < episodes; ++episode)
    squares[episode] = std::ranges::min(std::span(squares).subspan(episode * kStepsInPool, each));
  squares.resize(episodes);
  const auto third = squares.begin() + std::min<std::ptrdiff_t>(2, std::ssize(squares) - 1);
  std::ranges::nth_element(squares, third);
  return std::sqrt(*third);
}

/// A step that rests, or one of a short episode, would otherwise fill a pool by itself.
Rows distinct_rows(const Points& steps, std::size_t episode) {
  Rows rows{episode * kStepsInPool};
  for (std::size_t row = rows[0] + 1; row < rows[0] + kStepsInPool; ++row) {
    if (!std::ranges::equal(steps[row], steps[row - 1])) rows.push_back(row);
  }
  return rows;
}

std::vector<float> mean_of(const Points& steps, const Rows& rows) {
  Points chosen{steps.width};
  for (const std::size_t row : rows) chosen.add(steps[row]);
  return mean_of(chosen);
}

/// The rows nearest to `seed`, at most `most_each` of an episode.
Rows pool_around(const Points& steps, std::size_t seed, const Rows& rows, std::size_t most_each) {
  using Near = std::pair<float, std::size_t>;
  std::vector<std::vector<Near>> by_episode(steps.count() / kStepsInPool);
  for (const std::size_t row : rows) {
    const Near near{distance(steps[row], steps[seed]), row};
    std::vector<Near>& own = by_episode[row / kStepsInPool];
    if (own.size() < most_each)
      own.push_back(near);
    else if (const auto farthest = std::ranges::max_element(own); near < *farthest)
      *farthest = near;
  }
  std::vector<Near> nearest;
  for (const std::vector<Near>& own : by_episode)
    nearest.insert(nearest.end(), own.begin(), own.end());
  std::ranges::sort(nearest);
  Rows pool(std::min(kStepsInAPool, nearest.size()));
  for (std::size_t i = 0; i < pool.size(); ++i) pool[i] = nearest[i].second;
  return pool;
}

/// Microaggregation: the outermost rows choose their neighbours first, so that those left over lie
/// near each other. Rows too few for a pool are dropped, unless they are all there are.
std::vector<Rows> pools_of(const Points& steps, Rows rows, std::size_t most_each) {
  const std::vector<float> centre = mean_of(steps, rows);
  std::vector<float> outwards;
  squared_distances(steps, centre, outwards);
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return outwards[row]; });
  std::vector<Rows> pools;
  while (!rows.empty()) {
    check_stop();
    Rows pool = pool_around(steps, rows.back(), rows, most_each);
    if (pool.size() < kStepsInAPool) return pools.empty() ? std::vector<Rows>{rows} : pools;
    std::erase_if(rows, [&](std::size_t row) { return std::ranges::count(pool, row) > 0; });
    pools.push_back(std::move(pool));
  }
  return pools;
}

}  // namespace

Landmarks Landmarks::of_steps(Points steps) {
  Landmarks landmarks{.points = std::move(steps), .are_pools = false};
  for (std::size_t row = 0; row < landmarks.points.count(); ++row)
    landmarks.gone.push_back(share_gone(row % kStepsInPool, kStepsInPool));
  return landmarks;
}

Landmarks Landmarks::pooled(std::size_t without_fold) const {
  Rows kept(episodes());
  std::iota(kept.begin(), kept.end(), 0);
  if (kept.size() > 1)
    std::erase_if(kept, [&](std::size_t episode) { return episode % kFolds == without_fold; });
  const std::size_t most_each = 1 + (kStepsInAPool - 1) / std::min(kEpisodesInAPool, kept.size());
  Rows starts;
  Rows middles;
  Rows ends;
  for (const std::size_t episode : kept) {
    const Rows rows = distinct_rows(points, episode);
    const std::size_t at_edge = std::min(most_each, (rows.size() + 1) / 2);
    for (std::size_t i = 0; i < rows.size(); ++i)
      (i < at_edge ? starts : i + at_edge < rows.size() ? middles : ends).push_back(rows[i]);
  }
  Landmarks pools{{points.width}};
  for (const Rows* rows : {&starts, &middles, &ends}) {
    for (const Rows& pool : pools_of(points, *rows, most_each)) {
      std::vector<float> mean = mean_of(points, pool);
      round_mean(mean, pool.size());
      pools.points.add(mean);
      const float share = mean_of({1, gone}, pool)[0];
      pools.gone.push_back(rows == &starts ? 0 : rows == &ends ? 1 : share);
    }
  }
  return pools;
}

std::vector<float> Landmarks::distances(const Points& from) const {
  std::vector<float> all;
  std::vector<float> squares;
  for (std::size_t step = 0; step < from.count(); ++step) {
    check_stop_at(step);
    squared_distances(points, from[step], squares);
    all.push_back(are_pools ? std::sqrt(std::ranges::min(squares))
                            : third_nearest(squares, kStepsInPool));
  }
  return all;
}

std::span<const float> Landmarks::nearest(std::span<const float> point) const {
  std::vector<float> squares;
  squared_distances(points, point, squares);
  return points[std::ranges::min_element(squares) - squares.begin()];
}

float Landmarks::distance_to_starts(std::span<const float> point) const {
  std::vector<float> squares;
  squared_distances(points, point, squares);
  if (!are_pools) return third_nearest(squares, 1);
  float least = squares[0];
  for (std::size_t row = 1; row < squares.size() && gone[row] == 0; ++row)
    least = std::min(least, squares[row]);
  return std::sqrt(least);
}

}  // namespace crtr::progress
