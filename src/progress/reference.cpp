#include "progress/reference.h"

#include <cmath>

#include "core/fail.h"

namespace crtr::progress {
namespace {

/// Only in a model of version 2.
constexpr const char* kStepsTensor = "landmarks";

/// How many times as far the demonstrations lie from pools as from their own steps. Points halfway
/// between those steps stand in for the rest of them.
float farther_from_pools(const Landmarks& steps) {
  constexpr float kTiny = 1e-6F;
  std::vector<float> before;
  std::vector<float> after;
  for (std::size_t fold = 0; fold < std::min(Landmarks::kFolds, steps.episodes()); ++fold) {
    Points probes{steps.points.width};
    for (std::size_t row = 0; row < steps.points.count(); ++row) {
      if (row / Landmarks::kStepsEach % Landmarks::kFolds != fold) continue;
      probes.add(steps.points[row]);
      for (std::size_t i = 0; steps.gone[row] < 1 && i < probes.width; ++i)
        probes.values.push_back((steps.points[row][i] + steps.points[row + 1][i]) / 2);
    }
    std::ranges::copy(steps.distances(probes), std::back_inserter(before));
    std::ranges::copy(steps.pooled(fold).distances(probes), std::back_inserter(after));
  }
  return std::max(quantile(after, 0.95), kTiny) / std::max(quantile(before, 0.95), kTiny);
}

}  // namespace

float Reference::expected_length(std::span<const float> first_step) const {
  return std::clamp(std::exp(duration(first_step)), std::max(1.F, length / 2),
                    std::max(1.F, 2 * length));
}

std::size_t Reference::stage() const {
  constexpr float kShareOfLength = 0.15F;
  return std::lround(std::clamp(kShareOfLength * length, 2.F, 1e9F));
}

std::size_t Reference::window() const {
  // A second, at the rate of most cameras.
  constexpr std::size_t kLongest = 30;
  return std::min(stage(), kLongest);
}

void Reference::write(const std::string& prefix, Tensors& tensors) const {
  const auto add = [&](const std::string& name, std::span<const float> values) {
    tensors[prefix + name] = {{std::ssize(values)}, {values.begin(), values.end()}};
  };
  const auto add_metric = [&](const std::string& name, const Metric& metric) {
    add(name + ".centre", metric.centre);
    add(name + ".directions", metric.directions.values);
  };
  add("pools", landmarks.points.values);
  add("pools.gone", landmarks.gone);
  add("readout", readout.weights);
  add("duration", duration.weights);
  add("usual", std::array{length, distance, motion, stride});
  add("traits", quality_features);
  add("spreads", spreads);
  add_metric("end", end);
  for (std::size_t part = 0; part < motion_model.parts.size(); ++part)
    add_metric(fmt::format("manner.{}", part), motion_model.parts[part]);
}

Reference Reference::read(const Model& model, const std::string& prefix) {
  if (!takes_reference(model.architecture)) fail("the model's reference does not fit its network");
  const std::size_t width = Sketch(model).width();
  const auto take = [&](const std::string& name, std::size_t size, bool or_multiple = false) {
    const auto found = model.reference.find(prefix + name);
    const std::size_t has = found == model.reference.end() ? 0 : found->second.values.size();
    if (has == 0 || (or_multiple ? has % size != 0 : has != size))
      fail("the model's reference is damaged at {}", name);
    return found->second.values;
  };
  const auto take_landmarks = [&] {
    if (model.reference.contains(kStepsTensor))
      return Landmarks::of_steps({width, take(kStepsTensor, width * Landmarks::kStepsEach, true)});
    const Points pools{width, take("pools", width, true)};
    return Landmarks{pools, take("pools.gone", pools.count())};
  };
  const auto take_metric = [&](const std::string& name, std::size_t size) {
    return Metric{take(name + ".centre", size), {size, take(name + ".directions", size * size)}};
  };
  const std::vector<float> usual = take("usual", 4);
  Reference reference{.landmarks = take_landmarks(),
                      .end = take_metric("end", width),
                      .readout = {take("readout", model.architecture.outputs + std::size_t{1})},
                      .duration = {take("duration", width + 1)},
                      .length = usual[0],
                      .distance = usual[1],
                      .motion = usual[2],
                      .stride = usual[3]};
  for (std::size_t part = 0; part < MotionModel::kParts; ++part)
    reference.motion_model.parts.push_back(take_metric(fmt::format("manner.{}", part), 2 * width));
  std::ranges::copy(take("traits", kQualityFeatureCount), reference.quality_features.begin());
  std::ranges::copy(take("spreads", kQualityFeatureCount), reference.spreads.begin());
  if (std::ranges::min(usual) <= 0 || std::ranges::min(reference.spreads) <= 0)
    fail("the model's reference is damaged at usual");
  return reference;
}

std::optional<Landmarks> kept_steps(const Model& model) {
  if (!model.reference.contains(kStepsTensor)) return std::nullopt;
  return Reference::read(model, "").landmarks;
}

Tensors reference_without_steps(const Model& model) {
  const std::optional<Landmarks> steps = kept_steps(model);
  if (!steps) return model.reference;
  Reference reference = Reference::read(model, "");
  reference.landmarks = steps->pooled();
  reference.distance *= farther_from_pools(*steps);
  round_mean(reference.end.centre, steps->episodes());
  const auto in_a_part =
      static_cast<std::size_t>(std::min(reference.length, 1e9F)) / MotionModel::kParts;
  for (Metric& part : reference.motion_model.parts)
    round_mean(part.centre, steps->episodes() * (1 + in_a_part));
  Tensors tensors;
  reference.write("", tensors);
  return tensors;
}

bool takes_reference(const Architecture& network) {
  return network.gives_embedding() && !network.input.categorical();
}

}  // namespace crtr::progress
