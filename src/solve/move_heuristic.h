#pragma once

#include "crtr/estimator.h"

namespace crtr {

/// Joins a domain's rows of features to a model with the moves encoder.
std::unique_ptr<Heuristic> move_heuristic(const Estimator& estimator);

}  // namespace crtr
