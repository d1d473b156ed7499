#include "progress/ends.h"

#include <cmath>

#include "core/watch.h"

namespace crtr::progress {
namespace {

constexpr double kTrustedShare = 0.65;
constexpr int kTrimmings = 3;
constexpr std::size_t kEndFolds = 5;
/// Among fewer ends than this, some lie close together by chance, and would pass for the only
/// successes.
constexpr std::size_t kFewestToTrim = 16;
constexpr double kLeastRatio = 3;
/// In medians.
constexpr float kFarthestUsual = 3;

std::vector<bool> at_most(const std::vector<float>& distances, float limit) {
  std::vector<bool> within;
  within.reserve(distances.size());
  for (const float each : distances) within.push_back(each <= limit);
  return within;
}

/// Failures differ from each other, so the ends with the nearest neighbours are successes.
std::vector<float> loneliness(const Points& ends) {
  std::vector<float> lonely;
  std::vector<float> squares;
  for (std::size_t end = 0; end < ends.count(); ++end) {
    squared_distances(ends, ends[end], squares);
    lonely.push_back(quantile(squares, 0.25));
  }
  return lonely;
}

}  // namespace

Ends fit_ends(const Points& ends, const Points& offsets) {
  // The fewer ends there are for each value, the less their variances can be believed.
  const double slack = std::clamp(
      0.03 * std::pow(static_cast<double>(ends.width) / static_cast<double>(ends.count()), 2),
      0.003, 0.3);
  std::vector<float> distances = loneliness(ends);
  std::vector<bool> usual(ends.count(), true);
  const bool are_few = ends.count() < kFewestToTrim;
  const std::size_t folds = are_few ? ends.count() : kEndFolds;
  const auto fit_without = [&](std::size_t fold) {
    check_stop();
    Points kept{ends.width};
    for (std::size_t end = 0; end < ends.count(); ++end) {
      if (usual[end] && end % folds != fold) kept.add(ends[end]);
    }
    return contrast(kept.count() > 0 ? kept : ends, offsets, slack, kLeastRatio);
  };
  for (int round = 0; round < kTrimmings && !are_few; ++round) {
    usual = at_most(distances, quantile(distances, kTrustedShare));
    const Metric metric = fit_without(folds);
    for (std::size_t end = 0; end < ends.count(); ++end) distances[end] = metric(ends[end]);
  }
  // An end is far nearer to a fit that it had a part in, so each is judged by one that it had not.
  const auto median_unseen = [&] {
    for (std::size_t fold = 0; fold < folds; ++fold) {
      const Metric metric = fit_without(fold);
      for (std::size_t end = fold; end < ends.count(); end += folds)
        distances[end] = metric(ends[end]);
    }
    std::vector<float> of_usual;
    for (std::size_t end = 0; end < ends.count(); ++end) {
      if (usual[end]) of_usual.push_back(distances[end]);
    }
    return std::max(median(of_usual), 1.F);
  };
  // A fit to few ends misjudges the next one by more.
  const float doubt = are_few ? 1 + 4 / static_cast<float>(ends.count()) : 1;
  const float limit = doubt * kFarthestUsual * median_unseen();
  usual = at_most(distances, limit);
  const float unit = median_unseen();
  Metric metric = fit_without(folds);
  for (float& weight : metric.directions.values) weight /= unit;
  return {std::move(metric), std::move(usual)};
}

}  // namespace crtr::progress
