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

}  // namespace crtr
