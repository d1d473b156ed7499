#pragma once

#include <optional>

#include "crtr/domain.h"
#include "crtr/model.h"

namespace crtr {

/// The model at the place `name`, or for an empty name the one that is shipped for `domain`. There
/// is none for "random", or if none is shipped. For "none" it is the shipped one without its
/// network. A shipped model of pushes goes first, but it leads only to the `usual_goal`.
std::optional<Model> find_model(std::string_view domain, const std::string& name,
                                bool usual_goal = true);

/// What `find_model` finds, where a model that is shipped for the size of `example` goes first.
/// With no name, a size that no shipped model takes gets a search that needs none. For "random", an
/// untrained model that takes `example`.
Model choose_model(const Domain& domain, const Problem& example, const std::string& name,
                   std::uint64_t seed, bool usual_goal = true);

}  // namespace crtr
