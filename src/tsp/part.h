#pragma once

#include "crtr/expander.h"
#include "tsp/cities.h"

namespace crtr::tsp {

/// Cuts the tour on both sides of about `size` cities that lie together. A path that is left whole
/// becomes two mates, or one city where directions differ. The problem must outlive the part.
Part part_of_tour(const Problem& problem, const Plan& tour, std::size_t size, Rng& rng);

}  // namespace crtr::tsp
