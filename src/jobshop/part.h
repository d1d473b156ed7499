#pragma once

#include "crtr/expander.h"
#include "jobshop/shop.h"

namespace crtr::jobshop {

/// The operations of a stretch of time, forwards or backwards. Those before and after it keep their
/// order, and become its heads and tails. The whole shop is always backwards.
Part part_of_schedule(Shop shop, const Plan& plan, std::size_t size, Rng& rng);

}  // namespace crtr::jobshop
