#include "data/decide/times.h"

#include <numeric>

#include "core/watch.h"
#include "data/decide/tracks.h"
#include "text/dates.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

constexpr double kHour = 3600;
constexpr double kDay = 24 * kHour;

/// Of two readings that both fit every row, the one with less time between the rows is meant.
std::vector<double> load_written_times(const Member& time) {
  std::array<std::vector<double>, 2> readings;
  std::array<double, 2> travelled{};
  const ReadText next = time.texts();
  for (std::size_t row = 0; row < time.shape[0]; ++row) {
    check_stop_at(row);
    const std::array read = written_seconds(next());
    for (std::size_t i = 0; i < read.size(); ++i) {
      std::vector<double>& times = readings.at(i);
      times.push_back(read.at(i));
      if (row == 0) continue;
      // A time of day starts over at midnight.
      const double days = std::round((times[row - 1] - times[row]) / kDay);
      if (times[row] < kDay && std::abs(times[row] + days * kDay - times[row - 1]) < kHour)
        times[row] += days * kDay;
      travelled.at(i) += std::abs(times[row] - times[row - 1]);
    }
  }
  return std::move(readings.at(std::isnan(travelled[0]) || travelled[1] < travelled[0] ? 1 : 0));
}

/// By its name, by the size of a count from 1970, or by steps that only seconds would have.
double unit_of(const Member& clock, double first, double gap) {
  if (const double named = seconds_in_unit(clock.name); named > 0) return named;
  for (const double unit : {1.0, 1e-3, 1e-6, 1e-9}) {
    if (first * unit > 1e9 && first * unit < 4e9) return unit;
  }
  return gap < 1 ? 1 : 0;
}

}  // namespace

Course::Course(const std::vector<double>& values, const std::vector<Track>& tracks) {
  constexpr std::size_t kFewestEvenChanges = 8;
  std::size_t changes = 0;
  std::size_t drops = 0;
  std::size_t turns = 0;
  for (const Track& track : tracks) {
    check_stop();
    std::vector<double> own = track.pick(values);
    if (!std::ranges::all_of(own, [](double value) { return std::isfinite(value); })) {
      rises = rises_strictly = falls = is_even = false;
      return;
    }
    for (std::size_t i = 1; i < own.size(); ++i, ++changes) {
      rises = rises && own[i] >= own[i - 1];
      rises_strictly = rises_strictly && own[i] > own[i - 1];
      falls = falls && own[i] <= own[i - 1];
      varies = varies || own[i] != own[i - 1];
      drops += own[i] < own[i - 1] ? 1 : 0;
      turns += i > 1 && (own[i] > own[i - 1]) != (own[i - 1] > own[i - 2]) ? 1 : 0;
    }
    std::ranges::sort(own);
    is_even = is_even && (own.size() < 2 || is_evenly_spaced(own));
  }
  rises = rises && varies;
  rises_strictly = rises_strictly && varies;
  falls = falls && 2 * drops > changes;
  is_even = is_even && changes >= kFewestEvenChanges;
  is_shuffled = is_even && 4 * turns > changes;
}

double usual_gap(std::span<const double> times) {
  std::vector<double> gaps(times.size());
  std::adjacent_difference(times.begin(), times.end(), gaps.begin());
  const auto middle = gaps.begin() + 1 + (std::ssize(gaps) - 1) / 2;
  std::nth_element(gaps.begin() + 1, middle, gaps.end());
  return *middle;
}

bool is_evenly_spaced(std::span<const double> sorted) {
  const double usual = usual_gap(sorted);
  std::size_t odd = 0;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] == sorted[i - 1]) return false;
    odd += std::abs(sorted[i] - sorted[i - 1] - usual) > usual / 2 ? 1 : 0;
  }
  return 10 * odd < sorted.size();
}

std::vector<double> load_times(const Part& part, const Member& time) {
  const bool is_written = !time.is_numeric() && time.texts;
  std::vector<double> times = is_written ? load_written_times(time) : time.load();
  const auto bad = std::ranges::find_if(times, [](double value) { return std::isnan(value); });
  if (const auto row = static_cast<std::size_t>(bad - times.begin()); bad != times.end())
    part.reject(
        row, fmt::format("{} is '{}', not a time{}", time.name, spelling(time, row),
                         is_written ? "; if the rows are in order, say --time-column none" : ""));
  return times;
}

std::vector<double> measured_rates(const Part& part, const Cut& cut) {
  constexpr std::size_t kFewestSteps = 5;
  std::vector<double> rates(cut.episodes.size());
  for (const Member& clock : part.members) {
    const bool is_clock = names_a_clock(clock.name) || clock.kind == Member::Kind::dates ||
                          (meaning_of(clock.name) == Meaning::perhaps_time && &clock == cut.time);
    if (!is_clock || !clock.is_numeric() || clock.shape.empty() ||
        clock.count() != static_cast<double>(cut.rows))
      continue;
    const std::vector<double> all = &clock == cut.time ? cut.times : clock.load();
    for (std::size_t i = 0; i < rates.size(); ++i) {
      check_stop();
      const std::vector<double> times = cut.episodes[i].pick(all);
      const bool rises = std::ranges::adjacent_find(times, [](double one, double next) {
                           return !(next > one);
                         }) == times.end();
      if (times.size() < kFewestSteps || !rises) continue;
      const double gap = usual_gap(times);
      const double seconds = gap * unit_of(clock, times[0], gap);
      if (std::isnormal(seconds)) rates[i] = 1 / seconds;
    }
    if (std::ranges::count(rates, 0) < std::ssize(rates)) break;
  }
  return rates;
}

double declared_rate(const Part& part) {
  for (const auto& [name, values] : part.attributes) {
    const double rate =
        names_a_rate(name) && values.size() == 1 ? parse_number<double>(values[0]).value_or(0) : 0;
    if (rate > 0 && std::isfinite(rate)) return rate;
  }
  return 0;
}

}  // namespace crtr::data
