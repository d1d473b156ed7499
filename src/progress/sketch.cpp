#include "progress/sketch.h"

#include <cmath>

#include "core/fail.h"
#include "crtr/rng.h"
#include "progress/algebra.h"
#include "text/user_names.h"

namespace crtr::progress {

Sketch::Sketch(const Model& model)
    : means_(model.tensors.at("input.mean").values),
      scales_(model.tensors.at("input.scale").values),
      axes_{means_.size()},
      titles_(model.reading.titles.empty() ? model.features : model.reading.titles) {
  if (const auto axes = model.reference.find(kAxesTensor); axes != model.reference.end())
    axes_.values = axes->second.values;
  if (axes_.values.size() % axes_.width != 0 || axes_.count() > kWidest)
    fail("the model's reference is damaged at {}", kAxesTensor);
  if (titles_.empty() || means_.size() % titles_.size() != 0) {
    titles_.clear();
    for (std::size_t i = 0; i < means_.size() && means_.size() <= kWidest; ++i)
      titles_.push_back(fmt::format("value {}", i));
  }
  Rng rng(0);
  for (std::size_t i = kWidest; i < scales_.size(); ++i) scales_[i] *= rng.chance(0.5) ? 1 : -1;
}

Sketch::Sketch(const Model& model, const Dataset& demonstrations, std::size_t tasks)
    : Sketch(model) {
  // More directions hold more of the scene, and need more episodes to fit.
  constexpr std::size_t kFewestAxes = 16;
  constexpr std::size_t kAxesForATask = 4;
  constexpr std::size_t kMostAxes = 64;
  // Of all the values' variance.
  constexpr double kToleratedShare = 0.005;
  if (model.reading.sight.cameras.empty()) return;
  const Dataset some = thinned(demonstrations, 128, 32);
  Points offsets{means_.size()};
  Points scenes{means_.size()};
  for (std::size_t episode = 0; episode < some.count(); ++episode) {
    const Points own = standardised(some.select({&episode, 1}).load().steps);
    const std::vector<float> mean = mean_of(own);
    scenes.add(mean);
    for (std::size_t step = 0; step < own.count(); ++step)
      offsets.add(offset_between(mean, own[step]));
  }
  axes_ =
      principal_directions(offsets, scenes, kToleratedShare * static_cast<double>(means_.size()),
                           std::min(kFewestAxes + kAxesForATask * (tasks - 1), kMostAxes));
}

std::size_t Sketch::width() const {
  return axes_.count() > 0 ? axes_.count() : std::min(means_.size(), kWidest);
}

std::size_t Sketch::varying() const {
  return axes_.count() > 0 ? axes_.count() : scales_.size() - std::ranges::count(scales_, 0);
}

Points Sketch::standardised(const Observations& steps) const {
  // Keeps squares and their sums finite, however wild a value is.
  constexpr double kFarthest = 1e6;
  Points points{means_.size(), steps.values};
  for (std::size_t first = 0; first < points.values.size(); first += points.width) {
    for (std::size_t i = 0; i < points.width; ++i) {
      float& value = points.values[first + i];
      value = static_cast<float>(
          std::clamp((double{value} - means_[i]) * scales_[i], -kFarthest, kFarthest));
    }
  }
  return points;
}

void Sketch::add(const Observations& steps, Points& points) const {
  points.width = width();
  const Points whole = standardised(steps);
  if (axes_.count() > 0) return points.add(projected(whole, axes_).values);
  for (std::size_t step = 0; step < whole.count(); ++step) {
    points.values.resize(points.values.size() + width());
    const auto point = std::span(points.values).last(width());
    for (std::size_t i = 0; i < whole.width; ++i) point[i % kWidest] += whole[step][i];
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

std::string Sketch::culprit(std::span<const float> offset) const {
  Points whole{offset.size(), {offset.begin(), offset.end()}};
  if (axes_.count() > 0) whole = combined(whole, axes_);
  if (whole.width != means_.size()) return "";
  std::vector<float> squares(titles_.size());
  for (std::size_t i = 0; i < whole.width; ++i)
    squares[i * titles_.size() / whole.width] += whole.values[i] * whole.values[i];
  const auto most = std::ranges::max_element(squares);
  return most == squares.end() ? "" : shown_name(titles_[most - squares.begin()]);
}

void Sketch::write(Tensors& reference) const {
  if (axes_.count() > 0) reference[kAxesTensor] = {{std::ssize(axes_.values)}, axes_.values};
}

}  // namespace crtr::progress
