#pragma once

#include <array>

#include "progress/manner.h"

namespace crtr::progress {

/// What quality is judged by. Higher is worse, and all but the last are logarithms.
enum Trait : std::uint8_t { kDuration, kManner, kDetour, kIdleness, kHoldUp, kTraitCount };
using Traits = std::array<float, kTraitCount>;

/// What a model keeps of its demonstrations.
struct Reference {
  static constexpr std::size_t kLandmarksEach = 32;
  /// An end that lies this many times as far as is usual is as likely a failure as not.
  static constexpr float kDoubtful = 4;

  /// Evenly spaced steps of some episodes, from the first to the last, an episode after another.
  Points landmarks;
  Metric end;
  Manner manner;
  /// From an embedding to progress.
  Linear readout;
  /// From a first step to the logarithm of its episode's length.
  Linear duration;
  // What is usual.
  float length = 1;
  float distance = 1;  ///< To the landmarks; few steps are farther.
  float motion = 1;    ///< Over one window.
  float stride = 1;    ///< Over one stage.
  Traits traits{};
  Traits spreads{};

  float expected_length(std::span<const float> first_step) const;
  /// A small part of the usual length, in steps.
  std::size_t stage() const;
  /// The steps over which an episode may be found idle.
  std::size_t window() const;
  /// The distance from each point to the third nearest episode, since the nearest may be its own.
  std::vector<float> distances_to_landmarks(const Points& points) const;
  /// The same to their first steps alone.
  float distance_to_starts(std::span<const float> point) const;

  Tensors to_tensors() const;
  /// Throws Error if the model has none, or one that does not fit it.
  static Reference of(const Model& model);
};

/// Whether a model is of the kind that can have one.
bool takes_reference(const Architecture& network);

}  // namespace crtr::progress
