#include "model/fingerprint.h"
#include "progress/judge.h"
#include "progress/tasks.h"

namespace crtr {

struct ProgressMeter::Parts {
  std::shared_ptr<const progress::References> references;
  progress::Sketch sketch;
  Estimator estimator;
  Fingerprints labelled;
};

ProgressMeter::ProgressMeter(const Model& model) {
  model.check();
  const auto references = std::make_shared<const progress::References>(model);
  parts_ = std::make_unique<Parts>(references, progress::Sketch(model), Estimator(model),
                                   Fingerprints{.salt = model.fingerprints.salt,
                                                .good = model.fingerprints.good,
                                                .bad = model.fingerprints.bad});
}

ProgressMeter::ProgressMeter(const Model& model, const std::string& task) : ProgressMeter(model) {
  const auto references = std::make_shared<progress::References>(*parts_->references);
  references->keep_only(task);
  parts_->references = references;
}

ProgressMeter::ProgressMeter(const ProgressMeter& other)
    : parts_(std::make_unique<Parts>(*other.parts_)) {}

ProgressMeter::~ProgressMeter() = default;

EpisodeProgress ProgressMeter::measure(const Dataset& data, std::size_t episode) {
  if (data.length(episode) == 0) return {};
  const progress::Reference& reference = parts_->references->of(data, episode);
  EpisodeProgress judged =
      judge(trace_of(parts_->estimator, parts_->sketch, reference, data, episode), reference,
            parts_->sketch);
  // The user has the last word.
  const std::optional<bool> is_good = label_of(data, episode, parts_->labelled);
  if (is_good) judged.success = judged.quality = *is_good ? 1 : 0;
  if (is_good == false) judged.doubts.insert(judged.doubts.begin(), "was labelled bad");
  return judged;
}

}  // namespace crtr
