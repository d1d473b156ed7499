#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "crtr/choice.h"
#include "crtr/rules.h"
#include "domain/packed.h"

namespace crtr::tsp {

constexpr int kNoMate = -1;
constexpr int kMostCities = 20'000;
constexpr int kMostCitiesOfMatrix = 3'000;

/// TSPLIB's kinds of distance.
enum class Metric : std::uint8_t {
  matrix,
  euc_2d,
  euc_3d,
  man_2d,
  man_3d,
  max_2d,
  max_3d,
  ceil_2d,
  geo,
  att,
  xray1,
  xray2,
};
constexpr auto names_of(Metric /*metric*/) {
  return name_list("EXPLICIT", "EUC_2D", "EUC_3D", "MAN_2D", "MAN_3D", "MAX_2D", "MAX_3D",
                   "CEIL_2D", "GEO", "ATT", "XRAY1", "XRAY2");
}
/// How many a city has. Those that go with a matrix only say where to draw it.
int coordinates_of(Metric metric);
/// Of one of GEO's coordinates, which are degrees and minutes, written as DDD.MM.
double radians_of(double written);

struct Point {
  double x = 0, y = 0, z = 0;
};

/// What a problem is made of.
struct Map {
  int count = 0;
  Metric metric = Metric::matrix;
  std::span<const Cost> distances;  ///< Of a matrix, row by row.
  std::span<const Point> points;    ///< A matrix need not have them.
  std::span<const int> mates;       ///< May be empty.
  std::span<const int> numbers;     ///< What the user calls the cities. Without them, 1, 2, 3...
};

/// Reads a problem's context where it lies, so making one costs nothing. Move `i` visits city `i`,
/// counted from 0. A plan visits each once, starting with any, and its last move also returns.
class Cities {
 public:
  explicit Cities(const Problem& problem);

  int count() const { return count_; }
  bool is_symmetric() const { return header_.is_symmetric; }
  /// Under the file's own rounding. From a city to itself it is 0.
  Cost distance(int from, int to) const {
    if (header_.metric == Metric::matrix) return item_at<Cost>(distances_, from * count_ + to);
    if (header_.metric != Metric::euc_2d) return other_distance(from, to);
    const Point a = point(from);
    const Point b = point(to);
    return nearest_whole(std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)));
  }
  /// The city that must be next to this one in the tour, or kNoMate. Only symmetric problems have
  /// mates.
  int mate(int city) const { return item_at<int>(mates_, city); }

  Metric metric() const { return header_.metric; }
  bool has_points() const { return header_.has_points; }
  Point point(int city) const { return item_at<Point>(points_, city); }
  /// What the user calls it.
  int number(int city) const { return item_at<int>(mates_, count_ + city); }

 private:
  friend Problem problem_of(const Map& map);

  /// The context starts with this. The mates, the numbers, any points and any matrix follow.
  struct Header {
    Metric metric = Metric::matrix;
    bool is_symmetric = true;
    bool has_points = false;
    std::array<std::uint8_t, 5> alignment{};
  };

  /// TSPLIB's rounding, of a length that is not negative.
  static Cost nearest_whole(double length) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings)
    return static_cast<Cost>(static_cast<std::int64_t>(length + 0.5));
  }
  Cost other_distance(int from, int to) const;

  Header header_;
  int count_;
  const std::uint8_t *mates_, *points_, *distances_;
};

/// A state starts with this, and then has a bit for each city, which is set once it is visited.
struct Trip {
  Move visited = 0;  ///< How many. With none, the other two mean nothing.
  Move first = 0, last = 0;
};

inline Trip trip_in(StateView state) { return item_at<Trip>(state.data(), 0); }
inline bool is_visited(StateView state, int city) {
  return ((state[sizeof(Trip) + city / 8] >> (city % 8)) & 1) != 0;
}

/// It has one row, and a column for each city.
Problem problem_of(const Map& map);
/// `distances` go row by row. `mates` may be empty.
Problem problem_of_matrix(int count, std::span<const Cost> distances, std::span<const int> mates);

}  // namespace crtr::tsp
