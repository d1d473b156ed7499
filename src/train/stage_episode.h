#pragma once

#include "train/episodes.h"

namespace crtr {

/// A beam of `width` over the method's macros solves a random state. The steps are the states
/// between its plan's macros, and a step's siblings are the others that the beam had at that stage.
/// The domain must outlive it. Throws Error if the domain has no method.
std::shared_ptr<const Episode> stage_episode(const Domain& domain, Problem example, int width,
                                             Rng& rng);

}  // namespace crtr
