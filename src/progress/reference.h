#pragma once

#include <array>

#include "progress/course.h"
#include "progress/landmarks.h"
#include "progress/motion_model.h"
#include "progress/sketch.h"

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
  static constexpr std::size_t kRelianceKnots = 11;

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
  float motion = 1;    ///< Of the places, over one window.
  float stride = 1;    ///< Over one stage.
  QualityFeatures quality_features{};
  QualityFeatures spreads{};
  /// There is none if the demonstrations share none, or in a model of version 3 or less.
  std::optional<Course> course;
  /// With a course, for evenly spaced shares of it: how far the readout can be believed there.
  std::vector<float> reliance;
  float reach = 1;  ///< Where smoothing would leave the demonstrations, if it were not made up for.
  int look_every = 1;  ///< As in a Sight.

  /// The readout's `reading` of a step, held near the share of the course that has `gone`.
  float blend(float reading, float gone) const;
  /// Where the points lie as far as the task goes.
  Points places_of(const Points& points) const {
    return course ? projected(points, course->axes) : points;
  }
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
