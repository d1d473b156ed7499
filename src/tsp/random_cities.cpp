#include "tsp/random_cities.h"

#include <algorithm>
#include <set>

#include "tsp/cities.h"

namespace crtr::tsp {
namespace {

// Each spread is about one unit wide.

std::vector<Point> spread_evenly(int count, Rng& rng) {
  const double height = rng.chance(0.5) ? 1 : 0.25 + 0.75 * rng.uniform();
  std::vector<Point> points(count);
  for (Point& point : points) point = {rng.uniform(), height * rng.uniform()};
  return points;
}

std::vector<Point> spread_in_clusters(int count, Rng& rng) {
  const std::vector<Point> centres = spread_evenly(rng.between(2, 3 + count / 10), rng);
  const double width = (0.05 + 0.4 * rng.uniform()) / std::sqrt(centres.size());
  const double strays = 0.3 * rng.uniform();
  const auto offset = [&] {
    double sum = -1.5;
    for (int i = 0; i < 3; ++i) sum += rng.uniform();
    return width * sum;
  };
  std::vector<Point> points = spread_evenly(count, rng);
  for (Point& point : points) {
    const Point& centre = centres[rng.below(centres.size())];
    if (!rng.chance(strays)) point = {centre.x + offset(), centre.y + offset()};
  }
  return points;
}

/// Holes on a grid, in straight runs of up to `longest_run`. Many distances are then equal.
std::vector<Point> spread_on_grid(int count, int side, int longest_run, Rng& rng) {
  std::set<std::pair<int, int>> taken;
  std::vector<Point> points;
  while (std::ssize(points) < count) {
    const int along = rng.between(0, side - 1);
    const int across = rng.between(0, side - 1);
    const int run = rng.between(1, longest_run);
    const int rows = run > 2 && rng.chance(0.5) ? 2 : 1;
    const int gap = rng.between(1, 3);
    const bool is_upright = rng.chance(0.5);
    for (int hole = 0; hole < run * rows && std::ssize(points) < count; ++hole) {
      std::pair place(along + hole % run, across + gap * (hole / run));
      if (is_upright) std::swap(place.first, place.second);
      if (taken.insert(place).second)
        points.push_back({static_cast<double>(place.first), static_cast<double>(place.second)});
    }
  }
  rng.shuffle(points);
  return points;
}

/// With whole coordinates.
std::vector<Point> random_points(int count, Rng& rng) {
  const double root = std::sqrt(count);
  // From the small whole numbers that rounding distorts, to the large ones that it does not.
  double scale = root * static_cast<double>(8 << rng.below(10));
  const double kind = rng.uniform();
  std::vector<Point> points;
  if (kind < 0.45) {
    points = spread_evenly(count, rng);
  } else if (kind < 0.7) {
    points = spread_in_clusters(count, rng);
  } else {
    const bool is_board = kind < 0.9;
    const int side = 1 + static_cast<int>(root * (1 + (is_board ? 4 : 1) * rng.uniform()));
    points = spread_on_grid(count, side, is_board ? 12 : 1, rng);
    scale = std::ceil(scale / side) + 1;
  }
  for (Point& point : points) point = {std::round(scale * point.x), std::round(scale * point.y)};
  return points;
}

/// Either roads with detours that differ by direction, or distances that are unrelated.
std::vector<Cost> one_way_distances(const Cities& cities, Rng& rng) {
  const bool is_unrelated = rng.chance(0.3);
  const double detour = 0.1 + rng.uniform();
  std::vector<Cost> distances;
  for (int from = 0; from < cities.count(); ++from) {
    for (int to = 0; to < cities.count(); ++to) {
      distances.push_back(
          is_unrelated ? rng.between(1, 1000)
                       : std::round(cities.distance(from, to) * (1 + detour * rng.uniform())));
    }
  }
  return distances;
}

}  // namespace

Problem random_cities(int count, Rng& rng) {
  const std::vector<Point> points = random_points(count, rng);
  Problem problem = problem_of({.count = count, .metric = Metric::euc_2d, .points = points});
  if (!rng.chance(0.125) || count > kMostCitiesOfMatrix) return problem;
  return problem_of_matrix(count, one_way_distances(Cities(problem), rng), {});
}

}  // namespace crtr::tsp
