#pragma once

#include "crtr/notation.h"
#include "tsp/cities.h"

// Plans as people write them: the cities' own numbers.
namespace crtr::tsp {

struct WrittenTour {
  Plan plan;
  std::vector<std::size_t> lines;  ///< Of each move.
};

/// Also takes a closing repeat of the first city, and a TSPLIB tour file. Throws ErrorAtLine for a
/// word that is not a city's number.
WrittenTour parse_tour(const Cities& cities, std::string_view text);
/// Why the tour does not visit each city once and beside its mate, if it does not.
Verdict check_tour(const Cities& cities, const WrittenTour& tour);
std::string format_tour(const Cities& cities, const Plan& plan);

}  // namespace crtr::tsp
