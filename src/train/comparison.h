#pragma once

#include "crtr/search.h"
#include "train/training_source.h"

namespace crtr {

/// What the model, and the same search with learning off, made of one instance.
struct Match {
  Result learned, off;
};

/// Takes about `seconds` at most, on one thread. A run that `generates` instances is tried on
/// new ones, and any other on those that it held out.
Comparison compare_with_learning_off(const TrainingSource& source, const Model& model,
                                     bool generates, std::uint64_t seed, double seconds);

/// Each search had `seconds`. It claims only a difference that chance would hardly give. Where a
/// search `optimises`, it takes all its time unless it proves a plan optimal.
Comparison conclude(std::span<const Match> matches, double seconds, bool optimises);

}  // namespace crtr
