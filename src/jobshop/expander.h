#pragma once

#include "crtr/expander.h"
#include "jobshop/shop.h"

namespace crtr::jobshop {

constexpr int kFeatures = 22;

/// Offers Giffler and Thompson's conflict set, which keeps a best schedule within reach: the jobs
/// that could start on one machine before the first operation that can end does.
std::unique_ptr<Expander> make_expander(const Shop& shop);

}  // namespace crtr::jobshop
