#include "progress/judge.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "progress/idleness.h"
#include "text/strings.h"

namespace crtr::progress {
namespace {

/// A trait that is this many spreads above the usual halves the quality.
constexpr float kTolerated = 5;

/// Into 0 to 1, without making any two values equal that were not.
float squashed(float value) {
  constexpr float kMargin = 0.05F;
  const auto tail = [](float inside) { return kMargin * kMargin / (2 * kMargin - inside); };
  if (value < kMargin) return tail(value);
  return value > 1 - kMargin ? 1 - tail(1 - value) : value;
}

float sum_of_setbacks(const std::vector<float>& readings) {
  float lost = 0;
  for (std::size_t step = 1; step < readings.size(); ++step)
    lost += std::max(0.F, readings[step - 1] - readings[step]);
  return lost;
}

float mean_jerk(const Points& points) {
  double sum = 0;
  for (std::size_t i = 2 * points.width; i < points.values.size(); ++i)
    sum += std::abs(points.values[i] - 2 * points.values[i - points.width] +
                    points.values[i - 2 * points.width]);
  return static_cast<float>(sum / static_cast<double>(points.values.size()));
}

std::string in_words(Trait trait, float times, const EpisodeProgress& judged) {
  if (trait == kDuration) return fmt::format("takes {:.1f} times as long as usual", times);
  if (trait == kJerk) return fmt::format("moves {:.1f} times as jerkily as usual", times);
  if (trait == kIdleness) return "is idle for " + counted(steps_in(judged.idle_spans), "step");
  if (trait == kSetbacks) return "loses progress on the way";
  return fmt::format("strays from the demonstrations, most at step {}",
                     std::ranges::max_element(judged.unlike) - judged.unlike.begin());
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

void judge_quality(const Trace& trace, const Reference& reference, EpisodeProgress& judged) {
  const Traits traits = traits_of(trace, reference);
  std::multimap<float, std::string, std::greater<>> worst_first;
  float squares = 0;
  for (const Trait trait : {kDuration, kJerk, kDetour, kSetbacks, kIdleness}) {
    const float above = traits.at(trait) - reference.traits.at(trait);
    const float excess = std::max(0.F, above / reference.spreads.at(trait)) / kTolerated;
    squares += excess * excess;
    if (excess >= 0.5) worst_first.emplace(excess, in_words(trait, std::exp(above), judged));
  }
  judged.quality = judged.success / (1 + squares);
  for (const auto& [excess, doubt] : worst_first) judged.doubts.push_back(doubt);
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
  trace.distances = reference.distances_to_landmarks(trace.points);
  return trace;
}

std::vector<float> follow(const Trace& trace, const Reference& reference) {
  constexpr float kMemoryShare = 0.05F;
  constexpr float kTrusted = 2;
  constexpr float kForeign = 4;
  const float pace = std::min(1.F, 1 / (kMemoryShare * reference.length));
  // A task may end much as it begins. An episode that begins as the demonstrations do has made no
  // progress until it has moved.
  constexpr float kUnlikeAStart = 2.5F;
  const float as_a_start =
      std::clamp(kUnlikeAStart - (reference.distance_to_starts(trace.points[0]) + 1e-9F) /
                                     (trace.distances[0] + 1e-9F),
                 0.F, 1.F);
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

Traits traits_of(const Trace& trace, const Reference& reference) {
  const auto steps = static_cast<float>(trace.readings.size());
  // The constants keep a trait that is next to nothing from counting as many times the usual.
  return {
      std::log(steps), std::log(mean_jerk(trace.points) + 1e-3F),
      std::log(std::ranges::max(trace.distances) / reference.distance + 0.1F),
      std::log(sum_of_setbacks(follow(trace, reference)) + 0.02F),
      std::log(static_cast<float>(steps_in(spans_of(idleness(trace, reference)))) / steps + 0.1F)};
}

EpisodeProgress judge(const Trace& trace, const Reference& reference) {
  EpisodeProgress judged{.progress = follow(trace, reference),
                         .unlike = trace.distances,
                         .idle = idleness(trace, reference)};
  for (float& done : judged.progress) {
    done = squashed(done);
    judged.steps_left.push_back((1 - done) * (reference.length - 1));
  }
  for (float& unlike : judged.unlike) unlike /= reference.distance;
  judged.idle_spans = spans_of(judged.idle);
  judge_success(trace, reference, judged);
  judge_quality(trace, reference, judged);
  return judged;
}

}  // namespace crtr::progress
