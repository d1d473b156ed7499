#pragma once

#include <set>

#include "crtr/dataset.h"
#include "crtr/recipe.h"

namespace crtr {

/// The episodes of two steps or more, each list in an order that the seed decides.
struct Split {
  std::vector<std::size_t> training;
  std::vector<std::size_t> held_out;
  bool is_the_files_own = false;
};

/// By the seed alone, as a run with a checkpoint of version 1 was split.
Split split_at_random(const Dataset& data, const Recipe& recipe);

/// By the files' own split if they have one. Otherwise at random, but two of each task are trained
/// on. Copies of an episode, which share one of the `fingerprints`, stay together, and those that
/// are already `learnt` are not held out.
Split split_episodes(const Dataset& data, const Recipe& recipe,
                     std::span<const std::uint64_t> fingerprints, std::set<std::uint64_t> learnt);

}  // namespace crtr
