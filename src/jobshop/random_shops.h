#pragma once

#include "crtr/rng.h"
#include "jobshop/shop.h"

namespace crtr::jobshop {

/// Each job visits each machine once. Three in four are as Taillard's, with any routing and
/// durations from 1 to 99, and the others have the routings or durations of other usual sets.
Shop random_shop(int jobs, int machines, Rng& rng);

}  // namespace crtr::jobshop
