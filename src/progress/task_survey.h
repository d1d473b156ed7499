#pragma once

#include "progress/judge.h"

namespace crtr::progress {

/// A sample of one task's demonstrations, from which a Reference is made for any network.
class TaskSurvey {
 public:
  /// The more `tasks` there are in all, the smaller is each one's sample.
  TaskSurvey(const Sketch& sketch, const Dataset& demonstrations, std::size_t tasks);

  double spacing() const { return spacing_; }
  double usual_length() const { return common_.length; }
  bool is_usual_end(std::span<const float> point) const {
    return exact_end_(point) <= Reference::kDoubtful;
  }
  Reference reference_for(Estimator& estimator) const;

 private:
  void measure_distances(const Landmarks& steps, std::size_t successes);

  Reference common_;  ///< All that depends on no network.
  Metric exact_end_;  ///< Before its centre was rounded.
  Dataset sample_;
  std::vector<Trace> traces_;  ///< Of the sample, without readings.
  double spacing_ = 0;
};

}  // namespace crtr::progress
