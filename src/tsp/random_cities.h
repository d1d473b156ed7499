#pragma once

#include "crtr/rng.h"
#include "crtr/rules.h"

namespace crtr::tsp {

/// Spread evenly, in clusters, on a grid or in the rows of a circuit board, at any scale. One in
/// eight is a matrix whose distances depend on the direction.
Problem random_cities(int count, Rng& rng);

}  // namespace crtr::tsp
