#pragma once

#include "crtr/expander.h"
#include "tsp/cities.h"

namespace crtr::tsp {

constexpr int kFeatures = 14;
/// A larger tour begins as nearest neighbour's, and only its parts are searched.
constexpr int kMostCitiesAtOnce = 300;

/// Starts at the first city, and offers the few open ones that are nearest. Its bound is Held and
/// Karp's, with the tolls of the whole problem.
std::unique_ptr<Expander> make_expander(const Cities& cities);

}  // namespace crtr::tsp
