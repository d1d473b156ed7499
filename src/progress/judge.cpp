#include "progress/judge.h"

#include <fmt/format.h>

#include <cmath>

#include "progress/idleness.h"
#include "progress/quality_features.h"

namespace crtr::progress {
namespace {

/// Into 0 to 1, without making any two values equal that were not.
float squashed(float value) {
  constexpr float kMargin = 0.05F;
  const auto tail = [](float inside) { return kMargin * kMargin / (2 * kMargin - inside); };
  if (value < kMargin) return tail(value);
  return value > 1 - kMargin ? 1 - tail(1 - value) : value;
}

void judge_success(const Trace& trace, const Reference& reference, EpisodeProgress& judged) {
  // The end alone does not show that anything was done, if a task ends much as it begins.
  constexpr float kNearlyDone = 0.8F;
  constexpr float kUsualShortfall = 0.05F;
  const float away = reference.end(trace.points[trace.points.count() - 1]);
  const float short_by = std::max(0.F, kNearlyDone - judged.progress.back()) / kUsualShortfall;
  judged.success = 1 / (1 + std::pow(std::hypot(away, short_by) / Reference::kDoubtful, 4.F));
  if (judged.success >= 0.5) return;
  judged.doubts.push_back(
      short_by > 2 ? fmt::format("ends at {:.0f}% of the way", 100 * judged.progress.back())
                   : std::string("does not end as the demonstrations do"));
}

}  // namespace

Trace trace_of(Estimator& estimator, const Sketch& sketch, const Reference& reference,
               const Dataset& data, std::size_t episode) {
  constexpr float kFarthest = 10;
  const std::size_t size = estimator.architecture().outputs;
  Trace trace;
  data.scan(episode, [&](const Observations& steps) {
    const std::span<const float> embeddings = estimator.embed(steps);
    for (std::size_t first = 0; first < embeddings.size(); first += size) {
      // A value too wild for the network's arithmetic gives NaN, which reads as no progress.
      const float reading = reference.readout(embeddings.subspan(first, size));
      trace.readings.push_back(std::isnan(reading) ? 0
                                                   : std::clamp(reading, -kFarthest, kFarthest));
    }
    sketch.add(steps, trace.points);
  });
  trace.distances = reference.landmarks.distances(trace.points);
  trace.oddness = reference.motion_model.oddness(trace.points, reference.length);
  return trace;
}

std::vector<float> follow(const Trace& trace, const Reference& reference) {
  constexpr float kMemoryShare = 0.075F;
  constexpr float kTrusted = 2;
  constexpr float kForeign = 4;
  const float pace = std::min(1.F, 1 / (kMemoryShare * reference.length));
  // A task may end much as it begins. An episode that begins as the demonstrations do has made no
  // progress until it has moved.
  constexpr float kUnlikeAStart = 2.5F;
  // Any one pool may lie very near by luck.
  const float luck = reference.landmarks.are_pools ? reference.distance / 10 : 1e-9F;
  const float to_starts = reference.landmarks.distance_to_starts(trace.points[0]);
  const float as_a_start =
      std::clamp(kUnlikeAStart - (to_starts + luck) / (trace.distances[0] + luck), 0.F, 1.F);
  std::vector<float> followed;
  float moved = 0;
  float mean = 0;
  for (std::size_t step = 0; step < trace.readings.size(); ++step) {
    const float unlike = trace.distances[step] / reference.distance;
    const float trust = std::clamp((kForeign - unlike) / (kForeign - kTrusted), 0.F, 1.F);
    moved =
        std::clamp(distance(trace.points[0], trace.points[step]) / reference.stride, moved, 1.F);
    const float change = trace.readings[step] * (1 - as_a_start * (1 - moved)) - mean;
    mean += change * (change > 0 ? trust : 1) * (step == 0 ? 1 : pace);
    followed.push_back(mean);
  }
  return followed;
}

EpisodeProgress judge(const Trace& trace, const Reference& reference) {
  EpisodeProgress judged{.progress = follow(trace, reference),
                         .unlike = trace.distances,
                         .idle = idleness(trace, reference)};
  const float expected = reference.expected_length(trace.points[0]);
  for (float& done : judged.progress) {
    done = squashed(done);
    judged.steps_left.push_back((1 - done) * (expected - 1));
  }
  for (float& unlike : judged.unlike) unlike /= reference.distance;
  judged.idle_spans = spans_of(judged.idle);
  judge_success(trace, reference, judged);
  judge_quality(trace, reference, judged);
  return judged;
}

}  // namespace crtr::progress
