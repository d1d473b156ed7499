#include "progress/points.h"

#include "crtr/rng.h"

namespace crtr::progress {
namespace {

/// Place `index` of `count`, spread evenly from the first to the last of `among`.
std::size_t spread(std::size_t index, std::size_t count, std::size_t among) {
  return count < 2 ? 0 : index * (among - 1) / (count - 1);
}

}  // namespace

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

Dataset thinned(const Dataset& data, std::size_t most_episodes, std::size_t most_steps) {
  std::vector<std::size_t> episodes(std::min(most_episodes, data.count()));
  std::vector<std::size_t> starts{0};
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    episodes[i] = spread(i, episodes.size(), data.count());
    starts.push_back(starts.back() + std::min(most_steps, data.length(episodes[i])));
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
          }};
}

float quantile(std::vector<float> values, double share) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace crtr::progress
