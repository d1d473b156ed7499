#include "progress/reference.h"

#include <cmath>

#include "core/fail.h"
#include "core/watch.h"

namespace crtr::progress {
namespace {

Tensor tensor_of(std::span<const float> values) {
  return {{std::ssize(values)}, {values.begin(), values.end()}};
}

/// Over the first `each` landmarks of every episode.
float third_nearest(std::vector<float>& squares, std::size_t each) {
  const std::size_t episodes = squares.size() / Reference::kLandmarksEach;
  for (std::size_t episode = 0; episode < episodes; ++episode)
    squares[episode] =
        std::ranges::min(std::span(squares).subspan(episode * Reference::kLandmarksEach, each));
  squares.resize(episodes);
  const auto third = squares.begin() + std::min<std::ptrdiff_t>(2, std::ssize(squares) - 1);
  std::ranges::nth_element(squares, third);
  return std::sqrt(*third);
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

std::vector<float> Reference::distances_to_landmarks(const Points& points) const {
  std::vector<float> distances;
  std::vector<float> squares;
  for (std::size_t step = 0; step < points.count(); ++step) {
    check_stop_at(step);
    squared_distances(landmarks, points[step], squares);
    distances.push_back(third_nearest(squares, kLandmarksEach));
  }
  return distances;
}

float Reference::distance_to_starts(std::span<const float> point) const {
  std::vector<float> squares;
  squared_distances(landmarks, point, squares);
  return third_nearest(squares, 1);
}

Tensors Reference::to_tensors() const {
  Tensors all{{"landmarks", tensor_of(landmarks.values)},
              {"readout", tensor_of(readout.weights)},
              {"duration", tensor_of(duration.weights)},
              {"usual", tensor_of(std::array{length, distance, motion, stride})},
              {"traits", tensor_of(traits)},
              {"spreads", tensor_of(spreads)}};
  const auto add = [&](const std::string& name, const Metric& metric) {
    all[name + ".centre"] = tensor_of(metric.centre);
    all[name + ".directions"] = tensor_of(metric.directions.values);
  };
  add("end", end);
  for (std::size_t part = 0; part < manner.parts.size(); ++part)
    add(fmt::format("manner.{}", part), manner.parts[part]);
  return all;
}

Reference Reference::of(const Model& model) {
  if (!takes_reference(model.architecture))
    fail("progress needs a contrastive model that was trained on real-valued trajectories");
  if (model.reference.empty()) {
    fail(
        "this model keeps nothing of its demonstrations, which progress needs; to add that, run "
        "its train command again with --resume");
  }
  const std::size_t width = Sketch(model).width();
  const auto take = [&](const std::string& name, std::size_t size, bool or_multiple = false) {
    const auto found = model.reference.find(name);
    const std::size_t has = found == model.reference.end() ? 0 : found->second.values.size();
    if (has == 0 || (or_multiple ? has % size != 0 : has != size))
      fail("the model's reference is damaged at {}", name);
    return found->second.values;
  };
  const auto take_metric = [&](const std::string& name, std::size_t size) {
    return Metric{take(name + ".centre", size), {size, take(name + ".directions", size * size)}};
  };
  const std::vector<float> usual = take("usual", 4);
  Reference reference{.landmarks = {width, take("landmarks", width * kLandmarksEach, true)},
                      .end = take_metric("end", width),
                      .readout = {take("readout", model.architecture.outputs + std::size_t{1})},
                      .duration = {take("duration", width + 1)},
                      .length = usual[0],
                      .distance = usual[1],
                      .motion = usual[2],
                      .stride = usual[3]};
  for (std::size_t part = 0; part < Manner::kParts; ++part)
    reference.manner.parts.push_back(take_metric(fmt::format("manner.{}", part), 2 * width));
  std::ranges::copy(take("traits", kTraitCount), reference.traits.begin());
  std::ranges::copy(take("spreads", kTraitCount), reference.spreads.begin());
  if (std::ranges::min(usual) <= 0 || std::ranges::min(reference.spreads) <= 0)
    fail("the model's reference is damaged at usual");
  return reference;
}

bool takes_reference(const Architecture& network) {
  return network.gives_embedding() && !network.input.categorical();
}

}  // namespace crtr::progress
