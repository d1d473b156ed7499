#include "tsp/tours.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "core/fail.h"
#include "domain/words.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::tsp {
namespace {

/// Without the header and the ending that a tour file has.
std::span<const PlanWord> tour_section(std::span<const PlanWord> words) {
  const auto is = [](const PlanWord& word, std::string_view expected) {
    return lowercase(trim(word.text, ":")) == expected;
  };
  for (std::size_t i = words.size(); i-- > 0;) {
    if (!is(words[i], "tour_section")) continue;
    words = words.subspan(i + 1);
    if (!words.empty() && words[0].text == ":") words = words.subspan(1);
    break;
  }
  while (!words.empty() && (is(words.back(), "eof") || is(words.back(), "-1")))
    words = words.first(words.size() - 1);
  return words;
}

}  // namespace

WrittenTour parse_tour(const Cities& cities, std::string_view text) {
  std::unordered_map<int, Move> city_called;
  for (int city = 0; city < cities.count(); ++city) city_called[cities.number(city)] = city;
  const std::vector<PlanWord> words = words_in_plan(text);
  WrittenTour tour;
  for (const auto& [word, line] : tour_section(words)) {
    const auto found = city_called.find(parse_number<int>(word).value_or(-1));
    if (found == city_called.end()) {
      if (word == "-1") throw ErrorAtLine(line, "a second tour follows this one; give only one");
      const auto [lowest, highest] = std::ranges::minmax(std::views::keys(city_called));
      throw ErrorAtLine(line,
                        fmt::format("move {}: '{}' is not a city; their numbers go from {} to {}",
                                    tour.plan.size() + 1, shown_name(word, 40), lowest, highest));
    }
    tour.plan.push_back(found->second);
    tour.lines.push_back(line);
  }
  if (tour.plan.size() > 1 && tour.plan.back() == tour.plan.front()) {
    tour.plan.pop_back();
    tour.lines.pop_back();
  }
  return tour;
}

Verdict check_tour(const Cities& cities, const WrittenTour& tour) {
  const Plan& plan = tour.plan;
  const auto faulty = [&](std::size_t move, std::string fault) {
    return Verdict{.fault = std::move(fault),
                   .length = plan.size(),
                   .line = plan.empty() ? 0 : tour.lines[move]};
  };
  std::vector<std::size_t> visit(cities.count());  // Counted from 1.
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (visit[plan[i]] > 0) {
      return faulty(i, fmt::format("move {}: city {} was already visited, by move {}", i + 1,
                                   cities.number(plan[i]), visit[plan[i]]));
    }
    visit[plan[i]] = i + 1;
  }
  if (const auto missed = std::ranges::find(visit, 0); missed != visit.end()) {
    return faulty(
        plan.size() - 1,
        fmt::format("the tour visits {} of the {} cities, and misses city {}", plan.size(),
                    visit.size(), cities.number(static_cast<int>(missed - visit.begin()))));
  }
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const int mate = cities.mate(plan[i]);
    if (mate != kNoMate && mate != plan[(i + 1) % plan.size()] &&
        mate != plan[(i + plan.size() - 1) % plan.size()]) {
      return faulty(i, fmt::format("move {}: city {} is not next to city {}, as a fixed edge asks",
                                   i + 1, cities.number(plan[i]), cities.number(mate)));
    }
  }
  return {.length = plan.size()};
}

std::string format_tour(const Cities& cities, const Plan& plan) {
  std::string text;
  for (const Move city : plan)
    text += fmt::format("{}{}", text.empty() ? "" : " ", cities.number(city));
  return text;
}

}  // namespace crtr::tsp
