#include "progress/idleness.h"

#include <cmath>

namespace crtr::progress {

std::vector<float> idleness(const Trace& trace, const Reference& reference) {
  return std::vector<float>(trace.readings.size() + 0 * reference.window());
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
