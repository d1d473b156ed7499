#pragma once

#include <nlohmann/json_fwd.hpp>

#include "crtr/dataset.h"
#include "crtr/peers.h"
#include "crtr/solver.h"

namespace crtr {

/// The figures of `eval --data`. Unless `all`, they are of the episodes that the model held out, or
/// without those of some that it did not train on. Throws Error if there are none. Only the leader
/// gets the figures of progress.
nlohmann::ordered_json evaluate_on_data(const Model& model, const Dataset& data, bool all,
                                        const SolverChoices& choices, const Peers& peers);

/// A model of release 0.1 keeps no reference, but the data that it trained on can make one.
Model with_reference(Model model, const Dataset& data);

}  // namespace crtr
