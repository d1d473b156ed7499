#include <cmath>

#include "core/fail.h"
#include "progress/tasks.h"
#include "progress/trace.h"

namespace crtr {

struct ProgressMonitor::Parts {
  progress::References references;
  progress::Sketch sketch;
  Estimator estimator;
  std::optional<progress::Follower> follower;
};

ProgressMonitor::ProgressMonitor(const Model& model, const std::string& task) {
  model.check();
  progress::References references(model);
  references.keep_only(task);
  parts_ =
      std::make_unique<Parts>(std::move(references), progress::Sketch(model), Estimator(model));
}

ProgressMonitor::~ProgressMonitor() = default;

ProgressMonitor::Step ProgressMonitor::step(std::span<const float> features) {
  auto& [references, sketch, estimator, follower] = *parts_;
  Observations one{estimator.architecture().input};
  if (std::cmp_not_equal(features.size(), one.layout.size()))
    fail("the step has {} values, and the model reads {}", features.size(), one.layout.size());
  if (!std::ranges::all_of(features, [](float value) { return std::isfinite(value); }))
    fail("the step has a value that is not finite");
  one.values.assign(features.begin(), features.end());
  const progress::Reference& reference = *references.find("");
  progress::Points point;
  sketch.add(one, point);
  const float distance = reference.landmarks.distances(point)[0];
  if (!follower) follower.emplace(reference, point[0], distance);
  const float reading = progress::reading_of(estimator.embed(one), reference);
  return follower->published(follower->step(point[0], reading, distance).mean, distance);
}

void ProgressMonitor::reset() { parts_->follower.reset(); }

}  // namespace crtr
