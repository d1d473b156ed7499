#pragma once

#include "tsp/cities.h"

namespace crtr::tsp {

/// An SVG element: the tour on a map, or the length of each leg where the cities have no places.
std::string draw_tour(const Cities& cities, const Plan& plan);

}  // namespace crtr::tsp
