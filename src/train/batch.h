#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "crtr/observations.h"

namespace crtr {

struct Rows {
  std::size_t first = 0;
  std::size_t count = 0;

  bool operator==(const Rows&) const = default;
};

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;

/// What one training step learns from. A learner's batch sampler and its objective agree on the
/// names.
struct Batch {
  Observations inputs;  ///< All that one forward pass reads.
  ByName<Rows> parts;   ///< Of the inputs.
  ByName<std::vector<std::int64_t>> numbers;
  ByName<std::vector<double>> reals;
  Observations children;  ///< For a target network.
};

}  // namespace crtr
