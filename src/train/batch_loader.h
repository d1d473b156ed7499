#pragma once

#include <vector>

#include "crtr/peers.h"
#include "train/learners/batch_sampler.h"

namespace crtr {

/// Makes the batches of the recipe's learner. A batch depends only on the seed and the step.
class BatchLoader {
 public:
  /// Real-valued inputs are standardised as `model` says. Each of `peers` gets its own share of a
  /// batch's slots.
  BatchLoader(EpisodeSource& source, Recipe recipe, const Model& model,
              const Peers& peers = Peers::alone());

  Batch sample(std::int64_t step);

 private:
  void standardise(Rng& rng, std::vector<float>& values) const;

  EpisodeSource& source_;
  Recipe recipe_;
  std::unique_ptr<BatchSampler> sampler_;
  Architecture architecture_;
  int rank_, ranks_;
  std::vector<float> mean_, scale_;
};

}  // namespace crtr
