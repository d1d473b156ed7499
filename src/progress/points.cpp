#include "progress/points.h"

#include <cmath>

namespace crtr::progress {

std::vector<float> offset_between(std::span<const float> from, std::span<const float> to) {
  std::vector<float> offset(from.size());
  std::ranges::transform(to, from, offset.begin(), std::minus());
  return offset;
}

Points resampled(const Points& points, std::size_t count) {
  Points some{points.width};
  for (std::size_t row = 0; row < count; ++row)
    some.add(points[spread(row, count, points.count())]);
  return some;
}

std::vector<float> mean_of(const Points& points) {
  std::vector<float> mean(points.width);
  for (std::size_t i = 0; i < points.values.size(); ++i)
    mean[i % points.width] += points.values[i] / static_cast<float>(points.count());
  return mean;
}

double slack_for(std::size_t width, std::size_t count) {
  return std::clamp(0.03 * std::pow(static_cast<double>(width) / static_cast<double>(count), 2),
                    0.003, 0.3);
}

void round_mean(std::span<float> mean, std::size_t count) {
  // In deviations. The finest is within the slack of every fit that a mean is the centre of.
  constexpr float kFinest = 0.06F;
  constexpr float kCoarsest = 0.48F;
  const float grid = std::max(kFinest, kCoarsest / static_cast<float>(count));
  for (float& value : mean) value = grid * std::round(value / grid);
}

std::string_view task_of(const Dataset& data, std::size_t episode) {
  if (data.provenance() == nullptr) return {};
  return data.provenance()->episodes[data.number(episode)].task;
}

Dataset thinned(const Dataset& data, std::size_t most_episodes, std::size_t most_steps) {
  std::vector<std::size_t> episodes(std::min(most_episodes, data.count()));
  std::vector<std::size_t> starts{0};
  const auto known = data.provenance() != nullptr ? std::make_shared<Provenance>() : nullptr;
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    episodes[i] = spread(i, episodes.size(), data.count());
    starts.push_back(starts.back() + std::min(most_steps, data.length(episodes[i])));
    if (known) known->episodes.push_back(data.provenance()->episodes[data.number(episodes[i])]);
  }
  return {data.layout(), starts, data.features(),
          [whole = data.select(episodes), starts](std::size_t first, std::size_t count,
                                                  Observations& out) {
            const std::size_t episode =
                std::ranges::upper_bound(starts, first) - starts.begin() - 1;
            const std::size_t kept = starts[episode + 1] - starts[episode];
            first -= starts[episode];
            if (kept == whole.length(episode)) return whole.read(episode, first, count, out);
            for (std::size_t step = first; step < first + count; ++step)
              whole.read(episode, spread(step, kept, whole.length(episode)), 1, out);
          },
          known};
}

float quantile(std::vector<float> values, double share) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace crtr::progress
