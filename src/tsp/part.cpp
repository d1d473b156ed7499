#include "tsp/part.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "tsp/expander.h"

namespace crtr::tsp {
namespace {

constexpr int kLoose = -1;
// Of the parts.
constexpr double kShareOfLongEdges = 0.6;
constexpr double kShareOfPaths = 0.1;
constexpr double kShareOfPairs = 0.5;

Cost length_of(const Cities& cities, const Plan& tour) {
  Cost length = 0;
  for (std::size_t place = 0; place < tour.size(); ++place)
    length += cities.distance(tour[place == 0 ? tour.size() - 1 : place - 1], tour[place]);
  return length;
}

/// Whether the tour is cut after each of its places.
std::vector<char> choose_cuts(const Cities& cities, const Plan& tour, std::size_t size, Rng& rng) {
  const std::size_t count = tour.size();
  const auto after = [&](std::size_t place) { return place + 1 == count ? 0 : place + 1; };
  const auto edge = [&](std::size_t place) {
    return cities.distance(tour[place], tour[after(place)]);
  };
  // A long edge is the likeliest to be a mistake, and mending it takes both of its ends.
  std::size_t centre = rng.below(count);
  for (std::size_t tries = rng.chance(kShareOfLongEdges) ? rng.below(size) : 0; tries > 0;
       --tries) {
    if (const std::size_t other = rng.below(count); edge(other) > edge(centre)) centre = other;
  }
  std::vector<char> cuts(count);
  const auto loosen_around = [&](std::size_t middle, std::size_t many, bool along_the_tour) {
    std::vector<std::pair<Cost, std::size_t>> places(count);
    for (std::size_t place = 0; place < count; ++place) {
      const Cost away = along_the_tour ? static_cast<Cost>((place + count - middle) % count)
                                       : cities.distance(tour[middle], tour[place]);
      places[place] = {away, place};
    }
    std::ranges::nth_element(places, places.begin() + static_cast<std::ptrdiff_t>(many) - 1);
    for (const auto& [away, place] : std::span(places).first(many))
      cuts[place] = cuts[place == 0 ? count - 1 : place - 1] = 1;
  };
  if (size >= count || rng.chance(kShareOfPaths)) {
    loosen_around(centre, std::min(size, count), true);
  } else if (rng.chance(kShareOfPairs)) {
    // Two regions far apart can trade the ways that the tour passes through them.
    loosen_around(centre, (size + 1) / 2, false);
    loosen_around((centre + rng.below(std::min(count, 4 * size))) % count, (size + 1) / 2, false);
  } else {
    loosen_around(centre, size * 2 / 3 + 1, false);
    loosen_around(after(centre), size * 2 / 3 + 1, false);
  }
  for (std::size_t place = 0; place < count; ++place) {
    if (cities.mate(tour[place]) == tour[after(place)]) cuts[place] = 0;
  }
  return cuts;
}

/// One of a part's cities.
struct Stop {
  int entry, exit;
};

struct Region {
  const Problem& problem;
  std::vector<Stop> stops;
  std::vector<int> mates;
  std::vector<std::pair<int, int>> cuts;

  std::optional<PricedPlan> splice(const Plan& whole, const Plan& own) const;
};

std::optional<PricedPlan> Region::splice(const Plan& whole, const Plan& own) const {
  const Cities cities(problem);
  // Each city's next and its last. Where directions do not differ, either may be either.
  std::vector<std::array<int, 2>> links(whole.size());
  for (std::size_t place = 0; place < whole.size(); ++place) {
    const int last = whole[place == 0 ? whole.size() - 1 : place - 1];
    links[last][0] = whole[place];
    links[whole[place]][1] = last;
  }
  const auto relink = [&](int city, int side, int from, int to) {
    if (links[city][side] != from && cities.is_symmetric()) side = 1 - side;
    return std::exchange(links[city][side], to) == from;
  };
  for (const auto& [from, to] : cuts) {
    if (!relink(from, 0, to, kLoose) || !relink(to, 1, from, kLoose)) return std::nullopt;
  }
  for (std::size_t place = 0; place < own.size(); ++place) {
    const int last = own[place == 0 ? own.size() - 1 : place - 1];
    if (mates[last] == own[place]) continue;
    const int from = stops[last].exit;
    const int to = stops[own[place]].entry;
    relink(from, 0, kLoose, to);
    relink(to, 1, kLoose, from);
  }
  Plan tour{0};
  for (int last = 0, city = links[0][0]; city != 0;) {
    tour.push_back(static_cast<Move>(city));
    const int next = links[city][links[city][0] == last && cities.is_symmetric() ? 1 : 0];
    last = std::exchange(city, next);
  }
  if (tour.size() < whole.size()) return std::nullopt;
  const Cost length = length_of(cities, tour);
  return PricedPlan{std::move(tour), length};
}

}  // namespace

Part part_of_tour(const Problem& problem, const Plan& tour, std::size_t size, Rng& rng) {
  const Cities cities(problem);
  const std::size_t count = tour.size();
  // The ends of the paths that are left are stops too.
  if (count > kMostCitiesAtOnce) size = std::min<std::size_t>(size, kMostCitiesAtOnce * 2 / 3);
  const std::vector<char> cuts =
      choose_cuts(cities, tour, std::max<std::size_t>(std::min(size, count), 2), rng);
  if (std::ranges::count(cuts, 1) < 3) {
    return {problem, length_of(cities, tour), [cities](const Plan& /*whole*/, const Plan& own) {
              return std::optional(PricedPlan{own, length_of(cities, own)});
            }};
  }
  auto region = std::make_shared<Region>(problem);
  std::size_t first = rng.below(count);
  while (cuts[first] == 0) first = (first + 1) % count;
  Cost cost = 0;
  int entry = tour[(first + 1) % count];
  for (std::size_t step = 1; step <= count; ++step) {
    const std::size_t place = first + step - (first + step < count ? 0 : count);
    if (cuts[place] == 0) continue;
    const int exit = tour[place];
    const auto stop = static_cast<int>(region->stops.size());
    if (entry == exit || !cities.is_symmetric()) {
      region->stops.push_back({entry, exit});
      region->mates.push_back(kNoMate);
    } else {
      region->stops.insert(region->stops.end(), {{entry, entry}, {exit, exit}});
      region->mates.insert(region->mates.end(), {stop + 1, stop});
    }
    entry = tour[(place + 1) % count];
    region->cuts.emplace_back(exit, entry);
    cost += cities.distance(exit, entry);
  }
  const auto stops = static_cast<int>(region->stops.size());
  std::vector<Cost> distances;
  distances.reserve(region->stops.size() * region->stops.size());
  for (int from = 0; from < stops; ++from) {
    for (int to = 0; to < stops; ++to) {
      const bool is_free = from == to || region->mates[from] == to;
      distances.push_back(
          is_free ? 0 : cities.distance(region->stops[from].exit, region->stops[to].entry));
    }
  }
  return {problem_of_matrix(stops, distances, region->mates), cost,
          [region](const Plan& whole, const Plan& own) { return region->splice(whole, own); }};
}

}  // namespace crtr::tsp
