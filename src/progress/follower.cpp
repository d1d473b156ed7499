#include "progress/follower.h"

#include <cmath>

namespace crtr::progress {
namespace {

/// Into 0 to 1, without making any two values equal that were not.
float squashed(float value) {
  constexpr float kMargin = 0.05F;
  const auto tail = [](float inside) { return kMargin * kMargin / (2 * kMargin - inside); };
  if (value < kMargin) return tail(value);
  return value > 1 - kMargin ? 1 - tail(1 - value) : value;
}

}  // namespace

float reading_of(std::span<const float> embedding, const Reference& reference) {
  constexpr float kFarthest = 10;
  // A value too wild for the network's arithmetic gives NaN, which reads as no progress.
  const float reading = reference.readout(embedding);
  return std::isnan(reading) ? 0 : std::clamp(reading, -kFarthest, kFarthest);
}

Follower::Follower(const Reference& reference, std::span<const float> first_point,
                   float first_distance)
    : reference_(&reference),
      first_point_(first_point.begin(), first_point.end()),
      expected_length_(reference.expected_length(first_point)) {
  if (reference.course) {
    const std::size_t stage = reference.course->first_stage(first_point);
    walk_.emplace(*reference.course, stage);
    as_a_start_ = stage == 0 ? 1 : 0;
    return;
  }
  constexpr float kUnlikeAStart = 2.5F;
  // Any one pool may lie very near by luck.
  const float luck = reference.landmarks.are_pools ? reference.distance / 10 : 1e-9F;
  const float to_starts = reference.landmarks.distance_to_starts(first_point);
  as_a_start_ = std::clamp(kUnlikeAStart - (to_starts + luck) / (first_distance + luck), 0.F, 1.F);
}

Follower::Step Follower::step(std::span<const float> point, float reading, float distance) {
  constexpr float kMemoryShare = 0.075F;
  constexpr float kTrusted = 2;
  constexpr float kForeign = 4;
  constexpr float kMostExcused = 4;
  if (walk_) {
    walk_->step(point);
    reading = reference_->blend(reading, walk_->gone());
  }
  reading /= reference_->reach;
  const float pace = mean_ ? std::min(1.F, 1 / (kMemoryShare * reference_->length)) : 1;
  float unlike = distance / reference_->distance;
  // What has no part in the task may be new, such as the pose of an arm that holds still.
  if (walk_ && unlike > kTrusted)
    unlike = std::clamp(reference_->course->strangeness(point), unlike / kMostExcused, unlike);
  const float trust = std::clamp((kForeign - unlike) / (kForeign - kTrusted), 0.F, 1.F);
  // An episode that begins as the demonstrations do has made no progress until it has moved.
  moved_ = std::clamp(progress::distance(first_point_, point) / reference_->stride, moved_, 1.F);
  const float change = reading * (1 - as_a_start_ * (1 - moved_)) - mean_.value_or(0);
  mean_ = mean_.value_or(0) + change * (change > 0 ? trust : 1) * pace;
  return {reading, *mean_};
}

ProgressMonitor::Step Follower::published(float mean, float distance) const {
  const float done = squashed(mean);
  return {done, (1 - done) * (expected_length_ - 1), distance / reference_->distance};
}

}  // namespace crtr::progress
