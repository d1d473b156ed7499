#include "train/standardisation.h"

#include <cmath>

#include "progress/points.h"

namespace crtr {
namespace {

bool has_step_at(const Dataset& data, std::span<const float> means, std::span<const float> scales) {
  // In deviations.
  constexpr float kNear = 0.01F;
  bool found = false;
  const auto look = [&](const Observations& steps) {
    for (std::size_t first = 0; first < steps.values.size(); first += means.size()) {
      std::size_t i = 0;
      while (i < means.size() && std::abs(steps.values[first + i] - means[i]) * scales[i] < kNear)
        ++i;
      found = found || i == means.size();
    }
  };
  for (std::size_t episode = 0; episode < data.count() && !found; ++episode)
    data.scan(episode, look);
  return found;
}

}  // namespace

void measure_features(const Dataset& data, Tensors& tensors) {
  const std::size_t features = data.layout().size();
  std::vector<double> means(features);
  std::vector<double> squares(features);
  double count = 0;
  const auto measure = [&](const Observations& steps) {
    for (std::size_t first = 0; first < steps.values.size(); first += features) {
      const double share = 1 / ++count;
      for (std::size_t i = 0; i < features; ++i) {
        const double value = steps.values[first + i];
        const double surprise = value - means[i];
        means[i] += surprise * share;
        squares[i] += surprise * (value - means[i]);
      }
    }
  };
  for (std::size_t episode = 0; episode < data.count(); ++episode) data.scan(episode, measure);
  for (std::size_t i = 0; i < features; ++i) {
    const double deviation = std::sqrt(squares[i] / count);
    // A feature that varies by no more than rounding is a constant, not a signal to magnify.
    const bool varies = deviation > 1e-7 * std::abs(means[i]) + 1e-30;
    tensors.at("input.mean").values[i] = static_cast<float>(means[i]);
    tensors.at("input.scale").values[i] = varies ? static_cast<float>(1 / deviation) : 0;
  }
}

void hide_steps(const Dataset& data, Tensors& tensors) {
  constexpr std::size_t kFewSteps = 32;
  std::vector<float>& means = tensors.at("input.mean").values;
  const std::vector<float>& scales = tensors.at("input.scale").values;
  std::size_t steps = 0;
  for (std::size_t episode = 0; episode < data.count(); ++episode) steps += data.length(episode);
  if (steps >= kFewSteps && !has_step_at(data, means, scales)) return;
  for (std::size_t i = 0; i < means.size(); ++i) {
    // The grid of half deviations is shifted, since round numbers are likely steps.
    const double grid = scales[i] == 0 ? 0 : 0.5 / scales[i];
    means[i] = grid == 0 ? 0 : static_cast<float>(grid * (std::floor(means[i] / grid) + 0.37));
  }
}

void calm_jitter(std::vector<float>& scales) {
  constexpr float kTimesTheUsual = 50;
  // A thousandth of a metre or a radian.
  constexpr float kLeastOfJitter = 1000;
  std::vector<float> varying = scales;
  if (std::erase(varying, 0) == scales.size()) return;
  // Most of the values may tremble.
  const float usual = progress::quantile(varying, 0.25);
  for (float& scale : scales) {
    if (scale > std::max(kTimesTheUsual * usual, kLeastOfJitter)) scale = usual;
  }
}

}  // namespace crtr
