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

/// The heavier the tail of the ends' distances is, the farther an end may lie.
float doubtful_distance(std::vector<float> distances, float usual_median, bool is_sparse) {
  const float least = 3.5F * usual_median;
  const float most = 5 * usual_median;
  std::erase_if(distances, [&](float each) { return each > most; });
  return is_sparse ? most : std::clamp(2.6F * quantile(distances, 0.75), least, most);
}

/// Where the ends are very alike, one may stand out and still have come nearly all the way.
float slight_distance(const Metric& metric, const Points& offsets, float usual_median) {
  constexpr float kShareOfTheWay = 0.2F;
  constexpr float kMostMedians = 7;
  const Metric from_zero{std::vector<float>(offsets.width), metric.directions};
  std::vector<float> ways(offsets.count());
  for (std::size_t i = 0; i < ways.size(); ++i) ways[i] = from_zero(offsets[i]);
  return std::min(kShareOfTheWay * median(ways), kMostMedians * usual_median);
}

/// The direction from a metric's centre to `end`, as one that measures 1 there.
Points direction_to(std::span<const float> end, const Metric& metric) {
  const float away = metric(end);
  Points along = projected({end.size(), offset_between(metric.centre, end)}, metric.directions);
  for (float& weight : along.values) weight /= away * away;
  return combined(along, metric.directions);
}

/// A good end that is doubted takes the weight off the direction in which it stands out.
void rule_in(std::span<const float> good, Metric& metric) {
  constexpr float kSurelyPasses = 0.4F * kDoubtfulEnd;
  const float away = metric(good);
  if (away <= kSurelyPasses) return;
  const Points along =
      projected({good.size(), offset_between(metric.centre, good)}, metric.directions);
  const Points direction = direction_to(good, metric);
  for (std::size_t i = 0; i < metric.directions.values.size(); ++i) {
    metric.directions.values[i] -= (1 - kSurelyPasses / away) * along.values[i / good.size()] *
                                   direction.values[i % good.size()];
  }
}

/// A bad end that would pass adds the direction in which it stands out, if it plainly does once the
/// others of its kind are set aside.
void rule_out(std::span<const float> bad, const Points& usual, double slack, Metric& metric) {
  constexpr float kSurelyFails = 1.5F * kDoubtfulEnd;
  const float plain_deviations = 2.5F + std::sqrt(static_cast<float>(bad.size()));
  const Metric among_all = in_deviations(usual, slack);
  if (metric(bad) >= kSurelyFails || among_all(bad) == 0) return;
  const Metric towards{among_all.centre, direction_to(bad, among_all)};
  Points others{usual.width};
  for (std::size_t end = 0; end < usual.count(); ++end) {
    if (towards(usual[end]) < 0.6F) others.add(usual[end]);
  }
  if (3 * others.count() < 2 * usual.count()) return;
  const Metric among_others = in_deviations(others, slack);
  if (among_others(bad) < plain_deviations) return;
  Points direction = direction_to(bad, among_others);
  for (float& weight : direction.values) weight *= kSurelyFails;
  metric.directions.add(direction.values);
}

}  // namespace

Ends fit_ends(const Points& ends, const Points& offsets, std::size_t vouched, const Points& bad) {
  const double slack = slack_for(ends.width, ends.count());
  std::vector<float> distances = loneliness(ends);
  std::vector<bool> usual(ends.count(), true);
  const bool are_few = ends.count() < kFewestToTrim;
  const bool is_sparse = are_few || ends.count() < 2 * ends.width;
  const std::size_t folds = are_few ? ends.count() : kEndFolds;
  const auto usual_without = [&](std::size_t fold) {
    check_stop();
    Points kept{ends.width};
    for (std::size_t end = 0; end < ends.count(); ++end) {
      if (usual[end] && end % folds != fold) kept.add(ends[end]);
    }
    return kept.count() > 0 ? kept : ends;
  };
  const auto fit_without = [&](std::size_t fold) {
    return contrast(usual_without(fold), offsets, slack, kLeastRatio);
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
  const float doubt = 1 + 4 / static_cast<float>(ends.count());
  const float limit = doubt * kFarthestUsual * median_unseen();
  usual = at_most(distances, limit);
  const float usual_median = median_unseen();
  Metric metric = fit_without(folds);
  const float unit = std::max(doubtful_distance(distances, usual_median, is_sparse),
                              slight_distance(metric, offsets, usual_median)) /
                     kDoubtfulEnd;
  for (float& weight : metric.directions.values) weight /= unit;
  for (std::size_t end = 0; end < vouched; ++end) rule_in(ends[end], metric);
  for (std::size_t end = 0; end < bad.count(); ++end)
    rule_out(bad[end], usual_without(folds), slack, metric);
  for (std::size_t end = 0; end < ends.count() && vouched + bad.count() > 0; ++end)
    usual[end] = end < vouched || metric(ends[end]) <= kDoubtfulEnd;
  return {std::move(metric), std::move(usual)};
}

}  // namespace crtr::progress
