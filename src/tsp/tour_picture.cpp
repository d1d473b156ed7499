#include "tsp/tour_picture.h"

#include <fmt/format.h>

#include <algorithm>

namespace crtr::tsp {
namespace {

constexpr double kPictureWidth = 1200;
constexpr double kMargin = 24;

std::string svg_of(double height, std::string_view label, std::string_view content) {
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {:.0f}" )"
                     R"(role="img" aria-label="{}" font-size="11">{}</svg>)",
                     kPictureWidth, height, label, content);
}

/// Seen from above, with y up. GEO gives the latitude first.
Point place_of(const Cities& cities, int city) {
  const Point point = cities.point(city);
  if (cities.metric() != Metric::geo) return point;
  return {radians_of(point.y), radians_of(point.x)};
}

std::string draw_map(const Cities& cities, const Plan& plan) {
  constexpr double kTallest = 700;
  constexpr std::size_t kMostLabels = 120;
  std::vector<Point> places;
  for (const Move city : plan) places.push_back(place_of(cities, city));
  const auto [west, east] = std::ranges::minmax(places, {}, &Point::x);
  const auto [south, north] = std::ranges::minmax(places, {}, &Point::y);
  const double unit = std::max(
      {(east.x - west.x) / (kPictureWidth - 4 * kMargin), (north.y - south.y) / kTallest, 1e-12});
  const double radius = std::clamp(40 / std::sqrt(static_cast<double>(plan.size())), 0.7, 4.0);
  std::string corners;
  std::string dots;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const double x = kPictureWidth / 2 + (places[i].x - (west.x + east.x) / 2) / unit;
    const double y = kMargin + (north.y - places[i].y) / unit;
    corners += fmt::format("{:.1f},{:.1f} ", x, y);
    dots += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}"><title>city {}, stop {}</title>)"
        "</circle>",
        x, y, i == 0 ? 6 : radius, i == 0 ? "#d55e00" : "#1c2128", cities.number(plan[i]), i + 1);
    if (plan.size() <= kMostLabels)
      dots += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" fill="#59636e">{}</text>)", x + 5, y - 5,
                          cities.number(plan[i]));
  }
  return svg_of(2 * kMargin + (north.y - south.y) / unit, "The tour",
                fmt::format(R"(<polygon points="{}" fill="none" stroke="#0072b2" )"
                            R"(stroke-width="{:.1f}" stroke-linejoin="round"/>{})",
                            corners, radius / 2, dots));
}

std::string draw_legs(const Cities& cities, const Plan& plan) {
  constexpr double kTop = 28;
  constexpr double kBase = 260;
  constexpr double kRoomForLabel = 18;
  const auto after = [&](std::size_t i) { return plan[(i + 1) % plan.size()]; };
  Cost longest = 0;
  for (std::size_t i = 0; i < plan.size(); ++i)
    longest = std::max(longest, cities.distance(plan[i], after(i)));
  const double width = (kPictureWidth - 2 * kMargin) / static_cast<double>(plan.size());
  std::string content = fmt::format(
      R"(<text x="{}" y="14" font-size="13">The cities have no coordinates, so each bar is one leg )"
      "of the tour, in order. The longest is {}.</text>",
      kMargin, longest);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const Cost length = cities.distance(plan[i], after(i));
    const double height = longest > 0 ? (kBase - kTop) * (length / longest) : 0;
    const double left = kMargin + width * static_cast<double>(i);
    content +=
        fmt::format(R"(<rect x="{:.2f}" y="{:.1f}" width="{:.2f}" height="{:.1f}" fill="#0072b2">)"
                    "<title>city {} to city {}: {}</title></rect>",
                    left + 0.1 * width, kBase - height, 0.8 * width, height, cities.number(plan[i]),
                    cities.number(after(i)), length);
    if (width >= kRoomForLabel)
      content += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", left,
                             kBase + 14, cities.number(plan[i]));
  }
  return svg_of(kBase + 20, "The legs of the tour", content);
}

}  // namespace

std::string draw_tour(const Cities& cities, const Plan& plan) {
  if (plan.empty()) return {};
  return cities.has_points() ? draw_map(cities, plan) : draw_legs(cities, plan);
}

}  // namespace crtr::tsp
