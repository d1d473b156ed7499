#pragma once

#include "crtr/dataset.h"
#include "crtr/model.h"

// What a model of format version 1 or 2 lacks, made from the data that it is given.
namespace crtr::migrate {

/// Those that it would have had, if all its episodes are there in their order, with at most one run
/// of others among them.
std::optional<Fingerprints> restore_fingerprints(const Model& model, const Dataset& data);

/// Whether `data` has an episode whose steps a model of version 2 keeps.
bool has_kept_steps(const Model& model, const Dataset& data);

/// A model of version 1 keeps no reference, but the data that it trained on can make one.
Model with_reference(Model model, const Dataset& data);

}  // namespace crtr::migrate
