#include "progress/quality_features.h"

#include <fmt/format.h>

#include <cmath>

#include "progress/idleness.h"
#include "text/strings.h"

namespace crtr::progress {
namespace {

/// A quality feature that is this many spreads above the usual halves the quality.
constexpr float kTolerated = 5;

/// The stage in which an episode gains least.
struct HoldUp {
  std::size_t middle = 0;
  float gain = 1;  ///< 1 at the usual pace.
};

HoldUp worst_hold_up(const std::vector<float>& readings, const Reference& reference) {
  const std::size_t stage = reference.stage();
  HoldUp worst;
  for (std::size_t first = 0; first + stage < readings.size(); ++first) {
    const float gain =
        (readings[first + stage] - readings[first]) * reference.length / static_cast<float>(stage);
    if (gain < worst.gain) worst = {first + stage / 2, gain};
  }
  return worst;
}

Doubt doubt_about(QualityFeature feature, float times, const Trace& trace,
                  const Reference& reference,
                  const std::vector<EpisodeProgress::Span>& idle_spans) {
  switch (feature) {
    case kDuration:
      return {.words = fmt::format("takes {:.1f} times as long as usual", times)};
    case kManner:
      return {.words = fmt::format("moves {:.1f} times as oddly as usual", times)};
    case kIdleness:
      return {.words = fmt::format("is idle for {}, first", counted(steps_in(idle_spans), "step")),
              .step = idle_spans.empty() ? 0 : idle_spans[0].first};
    case kHoldUp:
      return {.words = "makes no headway", .step = worst_hold_up(trace.readings, reference).middle};
    default:
      const std::size_t step = std::ranges::max_element(trace.distances) - trace.distances.begin();
      return {.words = "strays from the demonstrations",
              .step = step,
              .offset = offset_between(reference.landmarks.nearest(trace.points[step]),
                                       trace.points[step])};
  }
}

}  // namespace

QualityFeatures quality_features_of(const Trace& trace, const Reference& reference,
                                    std::size_t idle_steps) {
  const auto steps = static_cast<float>(trace.readings.size());
  const auto idle = static_cast<float>(idle_steps);
  // The constants keep a quality feature that is next to nothing from counting as many times the
  // usual.
  return {std::log(steps / reference.expected_length(trace.points[0])),
          std::log(trace.oddness + 0.1F),
          std::log(std::ranges::max(trace.distances) / reference.distance + 0.1F),
          std::log(idle / steps + 0.1F), -worst_hold_up(trace.readings, reference).gain};
}

Doubts doubts_of_quality(const Trace& trace, const Reference& reference,
                         const std::vector<EpisodeProgress::Span>& idle_spans) {
  const QualityFeatures quality_features =
      quality_features_of(trace, reference, steps_in(idle_spans));
  Doubts doubts;
  for (const QualityFeature feature : {kDuration, kManner, kDetour, kIdleness, kHoldUp}) {
    const float above = quality_features.at(feature) - reference.quality_features.at(feature);
    doubts.push_back(doubt_about(feature, std::exp(above), trace, reference, idle_spans));
    doubts.back().weight = std::max(0.F, above / reference.spreads.at(feature)) / kTolerated;
  }
  std::ranges::stable_sort(doubts, std::greater(), &Doubt::weight);
  return doubts;
}

}  // namespace crtr::progress
