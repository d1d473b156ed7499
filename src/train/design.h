#pragma once

#include "crtr/model.h"
#include "train/episodes.h"

namespace crtr {

/// The untrained model that `recipe` asks for. `domain` is null for trajectories without rules.
Model design_model(const Recipe& recipe, EpisodeSource& episodes, const Domain* domain);

}  // namespace crtr
