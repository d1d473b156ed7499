#include "progress/comparison.h"

#include <numeric>

#include "core/watch.h"
#include "crtr/evaluate.h"
#include "progress/tasks.h"
#include "progress/trace.h"

namespace crtr::progress {
namespace {

constexpr std::size_t kMostKnownSteps = 1 << 15;
constexpr std::size_t kMostKnownEpisodes = 1000;
/// Of each episode, for the search of neighbours.
constexpr std::size_t kMostAskedSteps = 300;
constexpr std::size_t kNearestSteps = 10;
constexpr std::size_t kNearestPools = 2;

/// The mean, over the episodes of two steps or more, of each of the curves that `score` gives.
template <std::size_t kCurves, class Score>
std::array<double, kCurves> mean_correlations(const Dataset& data, const Score& score) {
  std::array<double, kCurves> means{};
  double count = 0;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    if (data.length(episode) < 2) continue;
    std::vector<float> steps(data.length(episode));
    std::iota(steps.begin(), steps.end(), 0);
    const std::array<std::vector<float>, kCurves> curves = score(episode);
    ++count;
    for (std::size_t i = 0; i < kCurves; ++i)
      means.at(i) += (spearman(curves.at(i), steps) - means.at(i)) / count;
  }
  return means;
}

Trace reversed(const Trace& trace) {
  Trace backwards{{trace.points.width},
                  {trace.distances.rbegin(), trace.distances.rend()},
                  {trace.alone.rbegin(), trace.alone.rend()}};
  for (std::size_t step = trace.points.count(); step-- > 0;)
    backwards.points.add(trace.points[step]);
  return backwards;
}

/// Steps of demonstrations, and the share of its episode that lies before each.
struct Known {
  Points points;
  std::vector<float> gone;
  std::size_t neighbours = kNearestSteps;
};

Known known_steps(const Model& model, const Dataset* demonstrations) {
  Known known;
  if (demonstrations == nullptr) {
    const References references(model);
    for (const auto& [prefix, reference] : references.all()) {
      const auto& [points, gone, are_pools] = reference.landmarks;
      known.points.width = points.width;
      known.points.add(points.values);
      known.gone.insert(known.gone.end(), gone.begin(), gone.end());
      if (are_pools) known.neighbours = kNearestPools;
    }
    return known;
  }
  const Sketch sketch(model);
  const std::size_t episodes = std::min(kMostKnownEpisodes, demonstrations->count());
  const Dataset some = thinned(*demonstrations, episodes, kMostKnownSteps / episodes);
  for (std::size_t episode = 0; episode < episodes; ++episode) {
    some.scan(episode, [&](const Observations& steps) { sketch.add(steps, known.points); });
    for (std::size_t step = 0; step < some.length(episode); ++step)
      known.gone.push_back(share_gone(step, some.length(episode)));
  }
  return known;
}

float time_of_neighbours(const Known& known, std::span<const float> point) {
  check_stop();
  std::vector<float> squares;
  squared_distances(known.points, point, squares);
  std::vector<float> nearest(std::min(known.neighbours, squares.size()));
  std::ranges::partial_sort_copy(squares, nearest);
  double total = 0;
  double count = 0;
  for (std::size_t row = 0; row < squares.size(); ++row) {
    if (squares[row] > nearest.back()) continue;
    total += known.gone[row];
    ++count;
  }
  return static_cast<float>(total / count);
}

/// The chance that a success scores above a failure, with a half for a tie.
double area_under_curve(std::array<std::vector<float>, 2> scores) {
  auto& [failures, successes] = scores;
  std::ranges::sort(failures);
  double wins = 0;
  for (const float score : successes) {
    const auto ties = std::ranges::equal_range(failures, score);
    wins +=
        static_cast<double>(ties.begin() - failures.begin()) + static_cast<double>(ties.size()) / 2;
  }
  return wins / static_cast<double>(successes.size() * failures.size());
}

}  // namespace

Correlations correlate(const Model& model, const Dataset& episodes) {
  const References references(model);
  const Sketch sketch(model);
  Estimator estimator(model);
  std::vector<float> backwards_ends;
  const auto [progress, unsmoothed, backwards] =
      mean_correlations<3>(episodes, [&](std::size_t episode) {
        const Reference& reference = references.of(episodes, episode);
        Trace trace = trace_of(estimator, sketch, reference, episodes, episode);
        Trace turned = reversed(trace);
        trace.follow(reference);
        const Follower follower = turned.follow(reference);
        backwards_ends.push_back(follower.published(turned.means.back(), 0).progress);
        return std::array{trace.means, trace.alone, turned.means};
      });
  return {progress, unsmoothed, backwards, mean_of({1, backwards_ends})[0]};
}

Baselines baselines(const Model& model, const Dataset* demonstrations, const Dataset& episodes) {
  const Known known = known_steps(model, demonstrations);
  const Sketch sketch(model);
  const auto of = [&](const Dataset& data, const auto& score) {
    return mean_correlations<1>(data, [&](std::size_t episode) {
      const Points points = sketch.of(data, episode);
      std::vector<float> scores(points.count());
      for (std::size_t step = 0; step < scores.size(); ++step) scores[step] = score(points[step]);
      return std::array{scores};
    })[0];
  };
  return {of(episodes, ridge(known.points, known.gone, 1)),
          of(thinned(episodes, SIZE_MAX, kMostAskedSteps),
             [&](std::span<const float> point) { return time_of_neighbours(known, point); })};
}

std::optional<Separation> separate(const Model& model, const Dataset* demonstrations,
                                   const Dataset& episodes) {
  std::array<std::vector<std::size_t>, 2> by_label;
  for (std::size_t episode = 0; episodes.provenance() != nullptr && episode < episodes.count();
       ++episode) {
    if (const auto label = episodes.provenance()->episodes[episodes.number(episode)].success)
      by_label.at(*label ? 1 : 0).push_back(episode);
  }
  if (by_label[0].empty() || by_label[1].empty()) return std::nullopt;
  const Known known = known_steps(model, demonstrations);
  Points ends{known.points.width};
  for (std::size_t row = 0; row < known.gone.size(); ++row) {
    if (known.gone[row] == 1) ends.add(known.points[row]);
  }
  if (ends.count() == 0) ends = known.points;  // No demonstration moved.
  const Sketch sketch(model);
  ProgressMeter meter(model);
  std::array<std::vector<float>, 2> own;
  std::array<std::vector<float>, 2> nearness;
  std::vector<float> squares;
  for (const std::size_t label : {0, 1}) {
    for (const std::size_t episode : by_label.at(label)) {
      own.at(label).push_back(meter.measure(episodes, episode).success);
      squared_distances(ends, sketch.of(episodes, episode)[episodes.length(episode) - 1], squares);
      nearness.at(label).push_back(-std::ranges::min(squares));
    }
  }
  return Separation{area_under_curve(own), area_under_curve(nearness)};
}

}  // namespace crtr::progress
