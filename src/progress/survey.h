#pragma once

#include <map>

#include "progress/task_survey.h"

namespace crtr::progress {

/// A sample of each task's demonstrations, from which a model's reference is made.
class Survey {
 public:
  /// Of `model`, only the standardisation, the reading and the fingerprints matter.
  Survey(const Model& model, const Dataset& demonstrations);

  /// How far a step usually is from the other episodes of its task, in deviations of each value.
  double spacing() const { return spacing_; }
  double usual_length() const { return usual_length_; }

  /// Less the episodes of unknown tasks, and those that do not go and end as most of their task do,
  /// unless none does.
  Dataset without_failures(const Dataset& data) const;

  Tensors reference_for(const Model& model) const;

 private:
  /// The episodes of each task, by the prefix of its tensors.
  std::map<std::string, std::vector<std::size_t>> by_task(const Dataset& data) const;

  Fingerprints fingerprints_;
  bool has_tasks_;
  Sketch sketch_;
  std::map<std::string, TaskSurvey> tasks_;
  double spacing_ = 0;
  double usual_length_ = 0;
};

}  // namespace crtr::progress
