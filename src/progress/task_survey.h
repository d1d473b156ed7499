#pragma once

#include "progress/trace.h"

namespace crtr::progress {

/// A sample of one task's demonstrations, from which a Reference is made for any network.
class TaskSurvey {
 public:
  /// The more `tasks` there are in all, the smaller is each one's sample. Of `model`, only the
  /// labels and the reading matter.
  TaskSurvey(const Model& model, const Sketch& sketch, const Dataset& demonstrations,
             std::size_t tasks);

  double spacing() const { return spacing_; }
  double usual_length() const { return common_.length; }
  bool seems_to_succeed(const Sketch& sketch, const Dataset& data, std::size_t episode) const;
  Reference reference_for(Estimator& estimator) const;

 private:
  /// Fits the end and the course, and returns the episodes that take both.
  Dataset find_successes(const Fingerprints& labels, const Sketch& sketch, const Dataset& all);
  void measure_distances(const Landmarks& steps, std::size_t successes);

  Reference common_;  ///< All that depends on no network.
  Metric exact_end_;  ///< Before its centre was rounded.
  Dataset sample_;
  bool of_video_;
  std::vector<Trace> traces_;  ///< Of the sample, without readings.
  double spacing_ = 0;
};

}  // namespace crtr::progress
