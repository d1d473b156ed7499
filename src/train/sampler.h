#pragma once

#include <vector>

#include "crtr/peers.h"
#include "train/batch.h"
#include "train/episodes.h"

namespace crtr {

struct Pair {
  std::size_t now = 0;
  std::size_t later = 0;
};

/// A state of a trajectory with `length` states, and one a geometric number of steps later.
Pair draw_pair(std::size_t length, const Recipe& recipe, Rng& rng);

/// Makes the batches of the recipe's learner. A batch depends only on the seed and the step.
class Sampler {
 public:
  /// Real-valued inputs are standardised as `model` says. Each of `peers` gets its own share of a
  /// batch's slots.
  Sampler(EpisodeSource& source, Recipe recipe, const Model& model,
          const Peers& peers = Peers::alone());

  Batch sample(std::int64_t step);

 private:
  void add_contrastive(const Episode& episode, Rng& rng, Batch& batch);
  void add_siblings(const Episode& episode, std::size_t time, Rng& rng, Batch& batch);
  void add_supervised(const Episode& episode, Rng& rng, Batch& batch) const;
  void add_value_iteration(const Episode& episode, std::int64_t step, Rng& rng, Batch& batch) const;
  void standardise(Rng& rng, std::vector<float>& values) const;

  EpisodeSource& source_;
  Recipe recipe_;
  Architecture architecture_;
  int rank_, ranks_;
  std::vector<float> mean_, scale_;
  Observations futures_, extras_, siblings_;
};

}  // namespace crtr
