#pragma once

#include <optional>
#include <string>
#include <vector>

namespace crtr::progress {

/// One thing that is wrong with an episode.
struct Doubt {
  float weight = 0;  ///< 1 is enough to halve a score.
  std::string words;
  std::optional<std::size_t> step;
  /// In a sketch's values, how the step differs from what it should be. It may be empty.
  std::vector<float> offset;
};

/// The heaviest first.
using Doubts = std::vector<Doubt>;

}  // namespace crtr::progress
