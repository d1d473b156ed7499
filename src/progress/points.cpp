#include "progress/points.h"

#include <cmath>

#include "crtr/rng.h"

namespace crtr::progress {

Sketch::Sketch(const Model& model)
    : means_(model.tensors.at("input.mean").values),
      scales_(model.tensors.at("input.scale").values) {
  Rng rng(0);
  for (std::size_t i = kWidest; i < scales_.size(); ++i) scales_[i] *= rng.chance(0.5) ? 1 : -1;
}

void Sketch::add(const Observations& steps, Points& points) const {
  // Keeps squares and their sums finite, however wild a value is.
  constexpr double kFarthest = 1e6;
  points.width = width();
  for (std::size_t first = 0; first < steps.values.size(); first += means_.size()) {
    points.values.resize(points.values.size() + width());
    const auto point = std::span(points.values).last(width());
    for (std::size_t i = 0; i < means_.size(); ++i) {
      const double value = (double{steps.values[first + i]} - means_[i]) * scales_[i];
      point[i % kWidest] += static_cast<float>(std::clamp(value, -kFarthest, kFarthest));
    }
  }
}

Points Sketch::of(const Dataset& data, std::size_t episode) const {
  Points points;
  data.scan(episode, [&](const Observations& steps) { add(steps, points); });
  return points;
}

Points Sketch::of_ends(const Dataset& data) const {
  Points points;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    Observations last{data.layout()};
    data.read(episode, data.length(episode) - 1, 1, last);
    add(last, points);
  }
  return points;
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
