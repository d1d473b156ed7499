#pragma once

#include "crtr/progress.h"
#include "progress/reference.h"

namespace crtr::progress {

/// What the network makes of a step by itself.
float reading_of(std::span<const float> embedding, const Reference& reference);

/// Makes progress of an episode's steps in turn, in constant time for each. It knows nothing of a
/// step's number, and does not rise while the steps are unlike the demonstrations.
class Follower {
 public:
  struct Step {
    float reading;  ///< Where the step lies, given those before it.
    float mean;     ///< The running mean of that.
  };

  /// The reference must outlive it. `first_distance` is from the first point to the landmarks.
  Follower(const Reference& reference, std::span<const float> first_point, float first_distance);

  /// Takes the first step too.
  Step step(std::span<const float> point, float reading, float distance);
  /// The same as users get it.
  ProgressMonitor::Step published(float mean, float distance) const;

 private:
  const Reference* reference_;
  std::vector<float> first_point_;
  float expected_length_;
  std::optional<Walk> walk_;
  float as_a_start_ = 1;
  float moved_ = 0;
  std::optional<float> mean_;
};

}  // namespace crtr::progress
