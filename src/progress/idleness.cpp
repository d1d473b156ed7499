#include "progress/idleness.h"

#include <cmath>

namespace crtr::progress {

std::vector<float> idleness(const Trace& trace, const Reference& reference) {
  // Objects tremble and sensors drift, so motion counts for less than progress does.
  const float weight_of_motion = reference.course ? 0.8F : 0.3F;
  const Points places = reference.places_of(trace.points);
  constexpr float kStill = 0.15F;
  const std::size_t steps = trace.alone.size();
  const std::size_t window = reference.window();
  // An arm takes a while to come to rest, so the steps before a still window are half idle.
  const std::size_t lead = window / 2;
  const float usual_gain = reference.reach * static_cast<float>(window) / reference.length;
  std::vector<float> idle(steps);
  for (std::size_t first = 0; first + window < steps; ++first) {
    const std::size_t last = first + window;
    const float pace =
        std::hypot((trace.alone[last] - trace.alone[first]) / usual_gain,
                   weight_of_motion * distance(places[first], places[last]) / reference.motion);
    for (std::size_t step = first - std::min(first, lead); step <= last; ++step) {
      const float excess = pace / kStill + (step < first ? 1 : 0);
      idle[step] = std::max(idle[step], 1 / (1 + excess * excess));
    }
  }
  return idle;
}

std::vector<EpisodeProgress::Span> spans_of(const std::vector<float>& idleness) {
  std::vector<EpisodeProgress::Span> spans;
  for (std::size_t step = 0; step < idleness.size(); ++step) {
    if (idleness[step] <= 0.5) continue;
    if (spans.empty() || spans.back().last + 1 != step) spans.push_back({step, step});
    spans.back().last = step;
  }
  return spans;
}

std::size_t steps_in(const std::vector<EpisodeProgress::Span>& spans) {
  std::size_t steps = 0;
  for (const auto& [first, last] : spans) steps += last - first + 1;
  return steps;
}

}  // namespace crtr::progress
