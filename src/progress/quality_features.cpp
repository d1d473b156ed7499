#include "progress/quality_features.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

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

std::string in_words(QualityFeature feature, float times, const Trace& trace,
                     const Reference& reference, const EpisodeProgress& judged) {
  switch (feature) {
    case kDuration:
      return fmt::format("takes {:.1f} times as long as usual", times);
    case kManner:
      return fmt::format("moves {:.1f} times as oddly as usual", times);
    case kIdleness:
      return "is idle for " + counted(steps_in(judged.idle_spans), "step");
    case kHoldUp:
      return fmt::format("makes no headway near step {}",
                         worst_hold_up(trace.readings, reference).middle);
    default:
      return fmt::format("strays from the demonstrations near step {}",
                         std::ranges::max_element(judged.unlike) - judged.unlike.begin());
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

void judge_quality(const Trace& trace, const Reference& reference, EpisodeProgress& judged) {
  constexpr std::size_t kMostDoubts = 3;
  const QualityFeatures quality_features =
      quality_features_of(trace, reference, steps_in(judged.idle_spans));
  std::multimap<float, std::string, std::greater<>> worst_first;
  float squares = 0;
  for (const QualityFeature feature : {kDuration, kManner, kDetour, kIdleness, kHoldUp}) {
    const float above = quality_features.at(feature) - reference.quality_features.at(feature);
    const float excess = std::max(0.F, above / reference.spreads.at(feature)) / kTolerated;
    squares += excess * excess;
    // Without one this large, all together cannot halve the quality.
    if (excess * excess * float{kQualityFeatureCount} >= 1)
      worst_first.emplace(excess, in_words(feature, std::exp(above), trace, reference, judged));
  }
  judged.quality = judged.success / (1 + squares);
  for (const auto& [excess, doubt] : worst_first) {
    if (judged.doubts.size() < kMostDoubts) judged.doubts.push_back(doubt);
  }
}

}  // namespace crtr::progress
