#pragma once

#include <array>

#include "progress/landmarks.h"
#include "progress/motion_model.h"

namespace crtr::progress {

/// What quality is judged by. Higher is worse, and all but the last are logarithms.
enum QualityFeature : std::uint8_t {
  kDuration,
  kManner,
  kDetour,
  kIdleness,
  kHoldUp,
  kQualityFeatureCount
};
using QualityFeatures = std::array<float, kQualityFeatureCount>;

/// What a model keeps of one task's demonstrations.
struct Reference {
  /// An end that lies this many times as far as is usual is as likely a failure as not.
  static constexpr float kDoubtful = 4;

  Landmarks landmarks;
  Metric end;
  MotionModel motion_model;
  /// From an embedding to progress.
  Linear readout;
  /// From a first step to the logarithm of its episode's length.
  Linear duration;
  // What is usual.
  float length = 1;
  float distance = 1;  ///< To the landmarks; few steps are farther.
  float motion = 1;    ///< Over one window.
  float stride = 1;    ///< Over one stage.
  QualityFeatures quality_features{};
  QualityFeatures spreads{};

  float expected_length(std::span<const float> first_step) const;
  /// A small part of the usual length, in steps.
  std::size_t stage() const;
  /// The steps over which an episode may be found idle.
  std::size_t window() const;

  /// Adds its tensors, with `prefix` before their names.
  void write(const std::string& prefix, Tensors& tensors) const;
  /// Throws Error if they do not fit the model.
  static Reference read(const Model& model, const std::string& prefix);
};

/// The model's own, with the steps pooled that one of version 2 keeps.
Tensors reference_without_steps(const Model& model);
/// Those steps, if it keeps any.
std::optional<Landmarks> kept_steps(const Model& model);

/// Whether a model is of the kind that can have one.
bool takes_reference(const Architecture& network);

}  // namespace crtr::progress
