#include "progress/reference.h"

#include <cmath>

#include "core/fail.h"

namespace crtr::progress {
namespace {

/// Only in a model of version 2.
constexpr const char* kStepsTensor = "landmarks";

/// One task's tensors.
struct Stored {
  const Tensors& tensors;
  const std::string& prefix;

  [[noreturn]] static void refuse(const std::string& name) {
    fail("the model's reference is damaged at {}", name);
  }
  bool has(const std::string& name) const { return tensors.contains(prefix + name); }

  Points rows(const std::string& name, std::size_t width) const {
    if (!has(name)) refuse(name);
    Points found{width, tensors.at(prefix + name).values};
    if (found.values.empty() || found.values.size() % width != 0) refuse(name);
    return found;
  }

  std::vector<float> values(const std::string& name, std::size_t size) const {
    Points found = rows(name, size);
    if (found.count() != 1) refuse(name);
    return std::move(found.values);
  }

  Metric metric(const std::string& name, std::size_t width) const {
    return {values(name + ".centre", width), rows(name + ".directions", width)};
  }

  Landmarks landmarks(std::size_t width) const {
    if (has(kStepsTensor))
      return Landmarks::of_steps({width, rows(kStepsTensor, width * Landmarks::kStepsEach).values});
    const Points pools = rows("pools", width);
    return {pools, values("pools.gone", pools.count())};
  }

  Course course(std::size_t width) const {
    const std::vector<float> limits = values("course.limits", 6);
    const std::size_t stages = rows("course.gone", 1).count();
    if (stages < 2 || std::ranges::min(limits) < 0 || limits[1] == 0 || limits[3] == 0)
      refuse("course");
    Course found{.axes = rows("course.axes", width),
                 .breadths = values("course.breadths", stages),
                 .gone = values("course.gone", stages),
                 .tremor = limits[0],
                 .stride = limits[1],
                 .late_start = limits[2],
                 .doubtful_shortfall = limits[3],
                 .usual_arrow = limits[4],
                 .doubtful_asymmetry = limits[5]};
    for (std::size_t stage = 0; stage < stages; ++stage)
      found.stages.push_back(metric(fmt::format("course.{}", stage), width));
    return found;
  }
};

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

float Reference::blend(float reading, float gone) const {
  constexpr float kFarthestApart = 0.15F;
  const float place = std::clamp(gone, 0.F, 1.F) * static_cast<float>(reliance.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(place), reliance.size() - 2);
  const float belief =
      std::lerp(reliance[below], reliance[below + 1], place - static_cast<float>(below));
  return gone + belief * std::clamp(reading - gone, -kFarthestApart, kFarthestApart);
}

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
  // A video's steps stand still between two looks.
  return std::max<std::size_t>(std::min(stage(), kLongest), 2 * std::size_t{1} * look_every);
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
  add("reach", std::array{reach});
  if (!course) return;
  add("course.axes", course->axes.values);
  add("course.breadths", course->breadths);
  add("course.gone", course->gone);
  add("course.limits",
      std::array{course->tremor, course->stride, course->late_start, course->doubtful_shortfall,
                 course->usual_arrow, course->doubtful_asymmetry});
  add("course.reliance", reliance);
  for (std::size_t stage = 0; stage < course->stages.size(); ++stage)
    add_metric(fmt::format("course.{}", stage), course->stages[stage]);
}

Reference Reference::read(const Model& model, const std::string& prefix) {
  if (!takes_reference(model.architecture)) fail("the model's reference does not fit its network");
  const std::size_t width = Sketch(model).width();
  const Stored stored{model.reference, prefix};
  const std::vector<float> usual = stored.values("usual", 4);
  Reference reference{
      .landmarks = stored.landmarks(width),
      .end = stored.metric("end", width),
      .readout = {stored.values("readout", model.architecture.outputs + std::size_t{1})},
      .duration = {stored.values("duration", width + 1)},
      .length = usual[0],
      .distance = usual[1],
      .motion = usual[2],
      .stride = usual[3],
      .reach = stored.has("reach") ? stored.values("reach", 1)[0] : 1,
      .look_every = model.reading.sight.look_every};
  for (std::size_t part = 0; part < MotionModel::kParts; ++part)
    reference.motion_model.parts.push_back(
        stored.metric(fmt::format("manner.{}", part), 2 * width));
  std::ranges::copy(stored.values("traits", kQualityFeatureCount),
                    reference.quality_features.begin());
  std::ranges::copy(stored.values("spreads", kQualityFeatureCount), reference.spreads.begin());
  if (std::ranges::min(usual) <= 0 || std::ranges::min(reference.spreads) <= 0 ||
      reference.reach <= 0)
    Stored::refuse("usual");
  if (!stored.has("course.axes")) return reference;
  reference.course = stored.course(width);
  reference.reliance = stored.values("course.reliance", kRelianceKnots);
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
