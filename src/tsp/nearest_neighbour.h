#pragma once

#include "crtr/expander.h"
#include "tsp/cities.h"

namespace crtr::tsp {

/// Offers only the moves of nearest neighbour's tour.
std::unique_ptr<Expander> nearest_neighbour(const Cities& cities);

}  // namespace crtr::tsp
