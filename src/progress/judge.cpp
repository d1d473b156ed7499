#include "progress/judge.h"

#include <fmt/format.h>

#include <cmath>

#include "progress/ends.h"
#include "progress/idleness.h"
#include "progress/quality_features.h"

namespace crtr::progress {
namespace {

/// The end alone does not show that anything was done, if a task ends much as it begins. The blame
/// goes to how the farthest step differs from the stages that would have come next.
Doubt doubt_of_way(const Trace& trace, const Reference& reference, float last_progress) {
  constexpr float kNearlyDone = 0.8F;
  constexpr float kDoubtfulShortfall = 0.2F;
  const std::string stops = fmt::format("ends at {:.0f}% of the way", 100 * last_progress);
  if (!reference.course)
    return {std::max(0.F, kNearlyDone - last_progress) / kDoubtfulShortfall, stops};
  const Course& course = *reference.course;
  const Way way = way_of(trace.points, course);
  const std::size_t stages = course.stages.size();
  const Metric& next = course.stages[std::min(way.farthest_stage + 1 + stages / 8, stages - 1)];
  const std::string words = way.doubt_of_end(course) > 1 ? stops + ", and gets stuck"
                            : way.doubt_of_turning(course) > 1
                                ? "comes back the way it went, and is farthest"
                                : "does not go the way that the demonstrations do";
  return {way.doubt(course), words, way.farthest_step, next.blame(trace.points[way.farthest_step])};
}

Doubts doubts_of_success(const Trace& trace, const Reference& reference, float last_progress) {
  const std::size_t last = trace.points.count() - 1;
  const Doubt of_way = doubt_of_way(trace, reference, last_progress);
  const Doubt of_end{reference.end(trace.points[last]) / kDoubtfulEnd,
                     "does not end as the demonstrations do", last,
                     reference.end.blame(trace.points[last])};
  // An episode that stops short has the wrong end for that reason.
  if (of_way.weight > std::min(of_end.weight, 1.F)) return {of_way, of_end};
  return {of_end, of_way};
}

float sum_of_squares(const Doubts& doubts) {
  float squares = 0;
  for (const Doubt& doubt : doubts) squares += doubt.weight * doubt.weight;
  return squares;
}

void mention(const Doubt& doubt, const Sketch& sketch, EpisodeProgress& judged) {
  const std::string feature = doubt.offset.empty() ? "" : sketch.culprit(doubt.offset);
  std::string& words = judged.doubts.emplace_back(doubt.words);
  if (!doubt.step) return;
  words += fmt::format(" at step {}{}", *doubt.step, feature.empty() ? "" : ", in " + feature);
  if (judged.moment) return;
  judged.moment = doubt.step;
  judged.feature = feature;
}

}  // namespace

EpisodeProgress judge(Trace trace, const Reference& reference, const Sketch& sketch) {
  constexpr std::size_t kMostDoubts = 3;
  const Follower follower = trace.follow(reference);
  EpisodeProgress judged{.idle = idleness(trace, reference)};
  for (std::size_t step = 0; step < trace.means.size(); ++step) {
    const auto [done, left, unlike] = follower.published(trace.means[step], trace.distances[step]);
    judged.progress.push_back(done);
    judged.steps_left.push_back(left);
    judged.unlike.push_back(unlike);
  }
  judged.idle_spans = spans_of(judged.idle);

  const Doubts of_success = doubts_of_success(trace, reference, judged.progress.back());
  const float squares = sum_of_squares(of_success);
  judged.success = 1 / (1 + squares * squares);
  const Doubts of_quality = doubts_of_quality(trace, reference, judged.idle_spans);
  judged.quality = judged.success / (1 + sum_of_squares(of_quality));
  // Without one this heavy, all together cannot halve the quality.
  const float least = 1 / std::sqrt(float{kQualityFeatureCount} + 1);
  if (squares > least) mention(of_success[0], sketch, judged);
  for (const Doubt& doubt : of_quality) {
    if (doubt.weight >= least && judged.doubts.size() < kMostDoubts) mention(doubt, sketch, judged);
  }
  return judged;
}

}  // namespace crtr::progress
