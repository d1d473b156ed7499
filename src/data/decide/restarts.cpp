#include "data/decide/restarts.h"

#include "data/decide/times.h"
#include "data/decide/tracks.h"

namespace crtr::data {
namespace {

/// The part's count of steps, or else its clock. Empty if it has neither.
std::vector<double> first_times(const Part& part, std::size_t rows, bool takes_t) {
  for (const Meaning said : {Meaning::counter, Meaning::clock, Meaning::perhaps_time}) {
    for (const Member* time : meaning(part, said)) {
      const bool is_fit = said != Meaning::perhaps_time || (takes_t && time->name.starts_with('t'));
      if (is_fit && time->is_numeric() && has_row_each(*time, rows)) return time->load();
    }
  }
  return {};
}

}  // namespace

const Member* find_counter(const Part& part, std::size_t rows) {
  for (const Member* counter : meaning(part, Meaning::counter)) {
    if (counter->is_numeric() && has_row_each(*counter, rows)) return counter;
  }
  return nullptr;
}

std::vector<bool> restarts(const Part& part, const Member* counter,
                           const std::vector<Track>& tracks) {
  if (counter == nullptr) return {};
  const std::vector<double> counts = load_times(part, *counter);
  std::vector<bool> starts(counts.size());
  for (const Track& track : tracks) {
    const std::vector<std::size_t> rows = track.rows();
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const double change = counts[rows[i]] - counts[rows[i - 1]];
      if (change < 0 && counts[rows[i]] != counts[rows[0]]) return {};
      starts[rows[i]] = change < 0;
    }
  }
  return std::ranges::count(starts, true) > 0 ? starts : std::vector<bool>();
}

void turn_round_if_newest_first(const Part& part, std::size_t rows, std::vector<Track>& tracks,
                                Notes& notes) {
  const std::vector<double> times = first_times(part, rows, false);
  for (Track& track : tracks) {
    const std::vector<double> own = times.empty() ? times : track.pick(times);
    std::size_t drops = 0;
    for (std::size_t i = 1; i < own.size(); ++i) drops += own[i] < own[i - 1] ? 1 : 0;
    if (4 * drops <= 3 * own.size()) continue;
    track.reverse();
    notes.order("turned round, as the newest rows come first");
  }
}

std::vector<bool> clock_restarts(const Part& part, std::size_t rows,
                                 const std::vector<Track>& tracks) {
  constexpr double kFewestSteps = 1.5;
  const std::vector<double> times = first_times(part, rows, true);
  std::vector<bool> starts(times.size());
  for (const Track& track : times.empty() ? std::span<const Track>() : tracks) {
    const std::vector<std::size_t> places = track.rows();
    const std::vector<double> own = track.pick(times);
    if (own.size() < 2 ||
        !std::ranges::all_of(own, [](double time) { return std::isfinite(time); }))
      continue;
    const double gap = usual_gap(own);
    if (gap <= 0) return {};
    // A file may begin in the middle of an episode.
    const double beginning = std::ranges::min(own);
    for (std::size_t i = 1; i < own.size(); ++i) {
      if (own[i] >= own[i - 1]) continue;
      if (own[i] - beginning > gap || own[i - 1] - own[i] < kFewestSteps * gap) return {};
      starts[places[i]] = true;
    }
  }
  return std::ranges::count(starts, true) > 0 ? starts : std::vector<bool>();
}

}  // namespace crtr::data
