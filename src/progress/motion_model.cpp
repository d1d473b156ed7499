#include "progress/motion_model.h"

#include "core/watch.h"

namespace crtr::progress {
namespace {

/// Of a long episode, at most 200 steps are looked at.
std::size_t stride_in(const Points& episode) { return 1 + episode.count() / 200; }

/// A step, and then its change over a twentieth of the usual length.
void with_change(const Points& episode, std::size_t step, float length, std::vector<float>& out) {
  constexpr float kWeightOfChange = 4;
  const auto lag = static_cast<std::size_t>(std::clamp(length / 20, 1.F, 1e9F));
  const std::span<const float> now = episode[step];
  const std::span<const float> before = episode[step - std::min(step, lag)];
  out.assign(now.begin(), now.end());
  for (std::size_t i = 0; i < now.size(); ++i)
    out.push_back(kWeightOfChange * (now[i] - before[i]));
}

}  // namespace

MotionModel MotionModel::fit(const std::vector<const Points*>& episodes, float length) {
  constexpr double kSlack = 0.01;
  MotionModel motion_model;
  std::vector<float> point;
  for (std::size_t part = 0; part < kParts; ++part) {
    check_stop();
    Points points{2 * episodes[0]->width};
    for (const Points* episode : episodes) {
      // Each part reaches half way into its neighbours, and has a step of every episode.
      const std::size_t steps = episode->count();
      const std::size_t last = std::min(steps - 1, steps * (2 * part + 3) / (2 * kParts));
      for (std::size_t step = part == 0 ? 0 : steps * (2 * part - 1) / (2 * kParts); step <= last;
           step += stride_in(*episode)) {
        with_change(*episode, step, length, point);
        points.add(point);
      }
    }
    motion_model.parts.push_back(in_deviations(points, kSlack));
    round_mean(motion_model.parts.back().centre, points.count());
  }
  return motion_model;
}

float MotionModel::oddness(const Points& episode, float length) const {
  std::vector<float> nearest;
  std::vector<float> point;
  for (std::size_t step = 0; step < episode.count(); step += stride_in(episode)) {
    check_stop_at(nearest.size());
    with_change(episode, step, length, point);
    float& least = nearest.emplace_back(HUGE_VALF);
    for (const Metric& part : parts) least = std::min(least, part(point));
  }
  return quantile(std::move(nearest), 0.8);
}

}  // namespace crtr::progress
