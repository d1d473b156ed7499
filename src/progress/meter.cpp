#include "progress/judge.h"

namespace crtr {

struct ProgressMeter::Parts {
  std::shared_ptr<const progress::Reference> reference;
  progress::Sketch sketch;
  Estimator estimator;
};

ProgressMeter::ProgressMeter(const Model& model) {
  model.check();
  auto reference = std::make_shared<const progress::Reference>(progress::Reference::of(model));
  parts_ = std::make_unique<Parts>(std::move(reference), progress::Sketch(model), Estimator(model));
}

ProgressMeter::ProgressMeter(const ProgressMeter& other)
    : parts_(std::make_unique<Parts>(*other.parts_)) {}

ProgressMeter::~ProgressMeter() = default;

EpisodeProgress ProgressMeter::measure(const Dataset& data, std::size_t episode) {
  const progress::Reference& reference = *parts_->reference;
  // The estimator comes first, since it checks the layout.
  progress::Trace trace{.readings =
                            read_progress(parts_->estimator, reference.readout, data, episode)};
  if (trace.readings.empty()) return {};
  trace.points = parts_->sketch.of(data, episode);
  trace.distances = reference.distances_to_landmarks(trace.points);
  return judge(trace, reference);
}

}  // namespace crtr
