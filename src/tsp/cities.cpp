#include "tsp/cities.h"

#include <algorithm>

namespace crtr::tsp {
namespace {

Cost kilometres_between(const Point& a, const Point& b) {
  constexpr double kRadius = 6378.388;
  const double q1 = std::cos(radians_of(a.y) - radians_of(b.y));
  const double q2 = std::cos(radians_of(a.x) - radians_of(b.x));
  const double q3 = std::cos(radians_of(a.x) + radians_of(b.x));
  const double cosine = std::clamp(0.5 * ((1 + q1) * q2 - (1 - q1) * q3), -1.0, 1.0);
  return std::floor(kRadius * std::acos(cosine) + 1);
}

bool equals_its_transpose(std::span<const Cost> distances, std::size_t count) {
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t col = 0; col < row; ++col) {
      if (distances[row * count + col] != distances[col * count + row]) return false;
    }
  }
  return true;
}

}  // namespace

double radians_of(double written) {
  // TSPLIB's optima need its own value of pi.
  constexpr double kPi = 3.141592;  // NOLINT(modernize-use-std-numbers)
  const double degrees = std::trunc(written);
  return kPi * (degrees + 5.0 * (written - degrees) / 3.0) / 180.0;
}

int coordinates_of(Metric metric) {
  using enum Metric;
  return std::ranges::count(std::array{euc_3d, man_3d, max_3d, xray1, xray2}, metric) > 0 ? 3 : 2;
}

Cities::Cities(const Problem& problem)
    : header_(item_at<Header>(problem.context.data(), 0)),
      count_(problem.cols),
      mates_(problem.context.data() + sizeof(Header)),
      points_(mates_ + 2 * sizeof(int) * count_),
      distances_(points_ + (header_.has_points ? sizeof(Point) * count_ : 0)) {}

Cost Cities::other_distance(int from, int to) const {
  if (from == to) return 0;
  const Point a = point(from);
  const Point b = point(to);
  const double x = std::abs(a.x - b.x);
  const double y = std::abs(a.y - b.y);
  const double z = std::abs(a.z - b.z);
  const auto turn = [&] { return std::min(x, std::abs(x - 360)); };
  switch (header_.metric) {
    case Metric::man_2d:
    case Metric::man_3d:
      return nearest_whole(x + y + z);
    case Metric::max_2d:
    case Metric::max_3d:
      return nearest_whole(std::max({x, y, z}));
    case Metric::ceil_2d:
      return std::ceil(std::sqrt(x * x + y * y));
    case Metric::att:
      return std::ceil(std::sqrt((x * x + y * y) / 10));
    case Metric::geo:
      return kilometres_between(a, b);
    case Metric::xray1:
      return nearest_whole(100 * std::max({turn(), y, z}));
    case Metric::xray2:
      return nearest_whole(100 * std::max({turn() / 1.25, y / 1.5, z / 1.15}));
    default:
      return nearest_whole(std::sqrt(x * x + y * y + z * z));
  }
}

Problem problem_of(const Map& map) {
  const std::size_t count = map.count;
  const bool is_matrix = map.metric == Metric::matrix;
  const Cities::Header header{map.metric, !is_matrix || equals_its_transpose(map.distances, count),
                              !map.points.empty()};
  Problem problem{.rows = 1, .cols = map.count, .start = State(sizeof(Trip) + (count + 7) / 8)};
  std::vector<std::uint8_t>& context = problem.context;
  const std::size_t fixed = sizeof header + 2 * sizeof(int) * count;
  context.reserve(fixed + map.points.size_bytes() + map.distances.size_bytes());
  context.resize(fixed);
  set_item(context.data(), 0, header);
  for (int city = 0; city < map.count; ++city) {
    set_item(&context[sizeof header], city, map.mates.empty() ? kNoMate : map.mates[city]);
    set_item(&context[sizeof header], count + city,
             map.numbers.empty() ? city + 1 : map.numbers[city]);
  }
  append_items(context, map.points);
  const std::size_t matrix = context.size();
  append_items(context, map.distances);
  for (std::size_t city = 0; is_matrix && city < count; ++city)
    set_item<Cost>(&context[matrix], city * count + city, 0);
  return problem;
}

Problem problem_of_matrix(int count, std::span<const Cost> distances, std::span<const int> mates) {
  return problem_of({.count = count, .distances = distances, .mates = mates});
}

}  // namespace crtr::tsp
