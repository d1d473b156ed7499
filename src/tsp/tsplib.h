#pragma once

#include "crtr/notation.h"
#include "tsp/cities.h"

namespace crtr::tsp {

/// A file may hold several instances, one after another.
void read_tsplib(Lines& lines, const OnInstance& on_instance);
std::string format_tsplib(const Cities& cities);

}  // namespace crtr::tsp
