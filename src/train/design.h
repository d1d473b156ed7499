#pragma once

#include "crtr/model.h"
#include "train/episodes.h"

namespace crtr {

/// The untrained model that `recipe` asks for. `domain` is null for trajectories without rules.
Model design_model(const Recipe& recipe, EpisodeSource& episodes, const Domain* domain);

/// Gives `model` the weights of `earlier`. Throws Error unless they are for the same network.
void start_from(const Model& earlier, Model& model);

/// The same for a domain that makes no demonstrations, from the layout of its inputs.
Model design_model(const Recipe& recipe, const Layout& layout, const Domain& domain);

}  // namespace crtr
