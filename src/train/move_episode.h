#pragma once

#include "search/anytime/cousins.h"
#include "train/episodes.h"

namespace crtr {

/// The choices along a plan, for a domain with features. Its `plan` has each move's place among its
/// siblings, and leaves out the states where there was no choice.
std::shared_ptr<const Episode> move_episode(const Domain& domain, const Layout& layout,
                                            const Demonstration& demonstration,
                                            std::span<const Cousin> cousins);

/// Sets the tensors that bring each feature to one scale, from rough plays of `instances`.
void measure_moves(const Domain& domain, std::span<const Instance> instances, Model& model);

}  // namespace crtr
