#pragma once

#include "crtr/model.h"
#include "progress/points.h"

namespace crtr::progress {

/// Makes points of steps, by standardising them as a model does. Wide steps are folded into fewer
/// values, with random signs, which keeps their distances roughly. Those of videos are projected
/// onto the directions in which they change within an episode but not between episodes, which
/// leaves the scene out.
class Sketch {
 public:
  static constexpr std::size_t kWidest = 128;
  /// Those directions, in a model's reference.
  static constexpr const char* kAxesTensor = "axes";

  explicit Sketch(const Model& model);
  /// For a model that has no reference yet.
  Sketch(const Model& model, const Dataset& demonstrations, std::size_t tasks);

  std::size_t width() const;
  /// How many of a step's values vary, or of a video's directions.
  std::size_t varying() const;
  void add(const Observations& steps, Points& points) const;
  Points of(const Dataset& data, std::size_t episode) const;
  /// Of each episode's last step.
  Points of_ends(const Dataset& data) const;

  /// The feature, or the part of a picture, that most of an offset between points lies in. Empty if
  /// the steps are folded.
  std::string culprit(std::span<const float> offset) const;
  /// Adds what the model does not say otherwise.
  void write(Tensors& reference) const;

 private:
  /// Without folding or projecting.
  Points standardised(const Observations& steps) const;

  std::vector<float> means_;
  std::vector<float> scales_;
  Points axes_;
  std::vector<std::string> titles_;  ///< Of the features, or of equal runs of them.
};

}  // namespace crtr::progress
