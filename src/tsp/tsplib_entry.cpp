#include "tsp/tsplib_entry.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "domain/words.h"
#include "text/strings.h"

namespace crtr::tsp {
namespace {

// With these, the length of any tour is exact in a double.
constexpr double kLargestCoordinate = 1e9;
constexpr double kLargestWeight = 1e12;

bool is_city_number(double number) {
  return number >= 0 && number <= std::numeric_limits<int>::max() && number == std::floor(number);
}

struct Places {
  std::vector<int> numbers;
  std::vector<Point> points;
};

Places places_in(const Numbers& section, std::size_t coordinates, std::optional<int> dimension) {
  Places places;
  std::unordered_map<int, std::size_t> line_of_city;
  std::size_t first = 0;
  for (const auto [line, end] : section.rows) {
    const auto row = std::span(section.all).subspan(first, end - first);
    first = end;
    if (row.size() != coordinates + 1)
      fail_at(line, "expected a city's number and {} coordinates, and this line has {}",
              coordinates, counted(row.size(), "number"));
    if (!is_city_number(row[0])) fail_at(line, "{} is not a city's number", row[0]);
    const auto [earlier, is_new] = line_of_city.emplace(static_cast<int>(row[0]), line);
    if (!is_new) fail_at(line, "city {} is already on line {}", row[0], earlier->second + 1);
    for (const double coordinate : row.subspan(1)) {
      if (std::abs(coordinate) > kLargestCoordinate)
        fail_at(line, "the coordinate {} is over the limit of {}", coordinate, kLargestCoordinate);
    }
    if (std::ssize(places.numbers) == dimension)
      fail_at(line, "DIMENSION is {}, and this is one city more", *dimension);
    places.numbers.push_back(static_cast<int>(row[0]));
    places.points.push_back({row[1], row[2], coordinates > 2 ? row[3] : 0});
  }
  if (places.numbers.empty()) fail_at(section.line, "no cities follow this line");
  if (dimension && std::ssize(places.numbers) < dimension)
    fail_at(section.rows.back().line, "DIMENSION is {}, and the cities end after {}", *dimension,
            places.numbers.size());
  return places;
}

/// Which columns of a row the file lists: from the first, and up to the second.
std::pair<std::size_t, std::size_t> listed_columns(Listing listing, std::size_t row,
                                                   std::size_t count) {
  switch (listing) {
    case Listing::upper_row:
    case Listing::lower_col:
      return {row + 1, count};
    case Listing::lower_row:
    case Listing::upper_col:
      return {0, row};
    case Listing::upper_diag_row:
    case Listing::lower_diag_col:
      return {row, count};
    case Listing::lower_diag_row:
    case Listing::upper_diag_col:
      return {0, row + 1};
    default:
      return {0, count};
  }
}

void check_weight_count(const Numbers& weights, Listing listing, std::size_t count) {
  std::size_t expected = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const auto [first, end] = listed_columns(listing, row, count);
    expected += end - first;
  }
  if (weights.all.size() == expected) return;
  fail_at(weights.all.empty() ? weights.line
                              : weights.line_of(std::min(expected, weights.all.size() - 1)),
          "{} for {} cities has {}, and there are {}", name_of(listing), count,
          counted(expected, "weight"), weights.all.size());
}

std::vector<Cost> matrix_in(const Numbers& weights, Listing listing, std::size_t count,
                            bool is_symmetric) {
  check_weight_count(weights, listing, count);
  std::vector<Cost> matrix(count * count);
  std::size_t index = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const auto [first, end] = listed_columns(listing, row, count);
    for (std::size_t col = first; col < end; ++col, ++index) {
      // The diagonal often holds a number that only stands for "never".
      if (row == col) continue;
      const Cost weight = weights.all[index];
      if (weight < 0 || weight > kLargestWeight)
        fail_at(weights.line_of(index),
                "the weight from city {} to city {} must be between 0 and {}, not {}", row + 1,
                col + 1, kLargestWeight, weight);
      matrix[row * count + col] = weight;
      Cost& back = matrix[col * count + row];
      if (listing != Listing::full_matrix) back = weight;
      if (is_symmetric && col < row && back != weight)
        fail_at(weights.line_of(index),
                "from city {} to city {} is {}, and the way back is {}; if that is meant, write "
                "TYPE: ATSP",
                row + 1, col + 1, weight, back);
    }
  }
  return matrix;
}

std::vector<int> mates_in(const Numbers& edges, std::span<const int> numbers) {
  std::unordered_map<int, int> city_called;
  for (const int number : numbers) city_called.emplace(number, city_called.size());
  const auto city_at = [&](std::size_t index) {
    const double number = edges.all[index];
    const auto found = city_called.find(is_city_number(number) ? static_cast<int>(number) : -1);
    if (found == city_called.end())
      fail_at(edges.line_of(index), "a fixed edge names city {}, and there is none", number);
    return found->second;
  };
  std::vector<int> mates(numbers.size(), kNoMate);
  const std::size_t count = edges.all.size() - (!edges.all.empty() && edges.all.back() == -1);
  if (count % 2 == 1) fail_at(edges.line_of(count - 1), "a fixed edge needs two cities");
  for (std::size_t i = 0; i < count; i += 2) {
    const int from = city_at(i);
    const int to = city_at(i + 1);
    if (from == to) fail_at(edges.line_of(i), "a fixed edge needs two different cities");
    if (mates[from] != to && (mates[from] != kNoMate || mates[to] != kNoMate))
      fail_at(edges.line_of(i), "city {} has two fixed edges, and such chains are not supported",
              numbers[mates[from] != kNoMate ? from : to]);
    mates[from] = to;
    mates[to] = from;
  }
  return mates;
}

/// A matrix's cities are numbered from 1, and it may say where to draw them.
Places places_beside_matrix(const TsplibEntry& entry, int count) {
  Places places{.numbers = std::vector<int>(count)};
  std::iota(places.numbers.begin(), places.numbers.end(), 1);
  const std::optional<Numbers>& section = entry.display ? entry.display : entry.coordinates;
  if (!section) return places;
  const bool has_heights = !section->rows.empty() && section->rows[0].end == 4;
  const Places listed = places_in(*section, has_heights ? 3 : 2, count);
  places.points.resize(count);
  for (int i = 0; i < count; ++i) {
    if (listed.numbers[i] < 1 || listed.numbers[i] > count)
      fail_at(section->rows[i].line, "a matrix's cities are numbered from 1 to {}, and this is {}",
              count, listed.numbers[i]);
    places.points[listed.numbers[i] - 1] = {listed.points[i].x, listed.points[i].y};
  }
  return places;
}

std::vector<Cost> distances_in(const TsplibEntry& entry) {
  if (!entry.weights) fail_at(entry.line, "the weights are EXPLICIT, with no EDGE_WEIGHT_SECTION");
  const std::size_t line = entry.weights->line;
  if (!entry.dimension) fail_at(line, "a matrix needs DIMENSION, the number of cities");
  if (entry.listing.value_or(Listing::function) == Listing::function)
    fail_at(line, "a matrix needs an EDGE_WEIGHT_FORMAT, such as FULL_MATRIX or UPPER_ROW");
  return matrix_in(*entry.weights, entry.listing.value_or(Listing::function), *entry.dimension,
                   entry.type == "TSP");
}

}  // namespace

std::size_t Numbers::line_of(std::size_t index) const {
  return std::ranges::upper_bound(rows, index, {}, &Row::end)->line;
}

Problem problem_in(const TsplibEntry& entry) {
  if (!entry.metric && !entry.weights) {
    if (!entry.coordinates)
      fail_at(entry.line, "this has neither a NODE_COORD_SECTION nor an EDGE_WEIGHT_SECTION");
    fail_at(entry.coordinates->line, "coordinates need an EDGE_WEIGHT_TYPE, such as EUC_2D");
  }
  const Metric metric = entry.metric.value_or(Metric::matrix);
  std::vector<Cost> distances;
  Places places;
  if (metric == Metric::matrix) {
    distances = distances_in(entry);
    places = places_beside_matrix(entry, entry.dimension.value_or(0));
  } else {
    if (entry.weights)
      fail_at(entry.weights->line, "a matrix needs EDGE_WEIGHT_TYPE: EXPLICIT, not {}",
              name_of(metric));
    if (!entry.coordinates) fail_at(entry.line, "{} needs a NODE_COORD_SECTION", name_of(metric));
    places = places_in(*entry.coordinates, coordinates_of(metric), entry.dimension);
  }
  const std::vector<int> mates =
      entry.fixed_edges ? mates_in(*entry.fixed_edges, places.numbers) : std::vector<int>();
  Problem problem = problem_of({static_cast<int>(places.numbers.size()), metric, distances,
                                places.points, mates, places.numbers});
  if (entry.fixed_edges && (entry.type == "ATSP" || !Cities(problem).is_symmetric()))
    fail_at(entry.fixed_edges->line, "fixed edges are not supported in an ATSP");
  return problem;
}

}  // namespace crtr::tsp
