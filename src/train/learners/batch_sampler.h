#pragma once

#include <memory>

#include "train/batch.h"
#include "train/episodes.h"

namespace crtr {

/// A batch while it is drawn, with each part's rows still apart.
struct BatchBuilder {
  const Architecture& network;
  ByName<Observations> parts;
  Batch batch;

  Observations& rows(std::string_view part) { return parts.find(part)->second; }
  std::vector<std::int64_t>& numbers(const std::string& name) { return batch.numbers[name]; }
  std::vector<double>& reals(const std::string& name) { return batch.reals[name]; }
};

/// The half of a learner that needs no LibTorch. The other is its Objective.
class BatchSampler {
 public:
  virtual ~BatchSampler() = default;

  /// What it needs a domain's rules for, such as "deepcubea". Empty if trajectories are enough.
  virtual std::string_view needs_rules_for() const { return ""; }
  /// Sets the head and its outputs.
  virtual void shape(Architecture& network, EpisodeSource& episodes) const = 0;

  /// In the order of their rows.
  virtual std::vector<std::string> parts() const { return {"states"}; }
  /// Adds what is drawn once for each episode of a batch.
  virtual void begin(const Episode& /*episode*/, BatchBuilder& /*out*/) const {}
  /// Adds one of the recipe's `batch` examples.
  virtual void draw(const Episode& episode, std::int64_t step, Rng& rng,
                    BatchBuilder& out) const = 0;
};

std::unique_ptr<BatchSampler> make_sampler(const Recipe& recipe);

}  // namespace crtr
