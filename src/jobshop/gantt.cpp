#include "jobshop/gantt.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace crtr::jobshop {
namespace {

constexpr double kChartWidth = 1200;
constexpr double kLeftEdge = 76;
constexpr double kRightEdge = kChartWidth - 30;
constexpr double kRowHeight = 24;
constexpr double kDigitWidth = 7;

struct Bar {
  int job, step, machine;
  Time start, end;
};

std::vector<Bar> bars_of(const Shop& shop, const Plan& plan) {
  std::vector<Time> job_free = shop.job_heads;
  std::vector<Time> machine_free = shop.machine_heads;
  std::vector<int> steps(shop.jobs());
  std::vector<Bar> bars;
  for (const Move job : plan) {
    const auto [machine, duration] = shop.operations[shop.firsts[job] + steps[job]];
    const Time start = std::max(job_free[job], machine_free[machine]);
    job_free[job] = machine_free[machine] = start + duration;
    bars.push_back({job, ++steps[job], machine, start, start + duration});
  }
  return bars;
}

/// A round number that cuts the time into at most 12 parts.
Time tick_gap(Time makespan) {
  for (Time power = 1;; power *= 10) {
    for (const Time gap : {power, 2 * power, 5 * power}) {
      if (makespan / gap < 12) return gap;
    }
  }
}

}  // namespace

std::string draw_gantt_chart(const Shop& shop, const Plan& plan) {
  const std::vector<Bar> bars = bars_of(shop, plan);
  Time makespan = 0;
  for (const Bar& bar : bars) makespan = std::max(makespan, bar.end);
  const auto x_of = [&](Time time) {
    return kLeftEdge + (kRightEdge - kLeftEdge) * time / std::max(makespan, 1);
  };
  const double bottom = kRowHeight * shop.machines();
  std::string svg =
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" role="img" )"
                  R"(aria-label="Gantt chart" font-size="11" text-anchor="middle">)",
                  kChartWidth, bottom + 22);
  const auto add_tick = [&](Time time, std::string_view colour) {
    svg += fmt::format(
        R"(<path d="M{0:.1f} 0V{1}" stroke="{2}"/><text x="{0:.1f}" y="{3}">{4}</text>)",
        x_of(time), bottom + 4, colour, bottom + 16, time);
  };
  for (Time time = 0; x_of(time) < x_of(makespan) - 50; time += tick_gap(makespan))
    add_tick(time, "#d0d7de");
  add_tick(makespan, "#1c2128");
  for (int machine = 0; machine < shop.machines(); ++machine)
    svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">machine {}</text>)", kLeftEdge - 6,
                       kRowHeight * machine + 16, machine + shop.first_machine);
  for (const Bar& bar : bars) {
    const double left = x_of(bar.start);
    const double width = x_of(bar.end) - left;
    const double top = kRowHeight * bar.machine + 2;
    // The golden angle keeps the hues of jobs with near numbers far apart.
    svg += fmt::format(
        R"svg(<g><title>job {}, operation {}: {} to {}</title><rect x="{:.2f}" y="{}" )svg"
        R"svg(width="{:.2f}" height="{}" fill="hsl({:.0f} 65% {}%)" stroke="#fff" )svg"
        R"svg(stroke-width="{:.2f}"/>)svg",
        bar.job, bar.step, bar.start, bar.end, left, top, width, kRowHeight - 4,
        std::fmod(137.5 * bar.job, 360), 66 + 14 * (bar.job % 2), std::min(1.0, width / 8));
    if (width >= kDigitWidth * static_cast<double>(fmt::formatted_size("{}", bar.job)))
      svg +=
          fmt::format(R"(<text x="{:.1f}" y="{}">{}</text>)", left + width / 2, top + 14, bar.job);
    svg += "</g>";
  }
  return svg + "</svg>";
}

}  // namespace crtr::jobshop
