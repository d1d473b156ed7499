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
  if (data.length(episode) == 0) return {};
  const progress::Reference& reference = *parts_->reference;
  return judge(trace_of(parts_->estimator, parts_->sketch, reference, data, episode), reference);
}

}  // namespace crtr
