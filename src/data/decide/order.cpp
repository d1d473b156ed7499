#include "data/decide/lanes.h"

namespace crtr::data {
namespace {

std::vector<double> times_of(const Lane& lane, const std::vector<double>& times) {
  std::vector<double> own;
  for (const std::size_t row : lane.rows()) own.push_back(times[row]);
  return own;
}

/// A lower-case t is time if it never falls, or if it is a shuffled count from 0 or 1.
bool counts_time(const Member& column, const Cut& cut) {
  constexpr double kUneven = 0.1;
  const std::vector<double> all = column.load();
  if (!column.name.starts_with('t') ||
      !std::ranges::all_of(all, [](double time) { return std::isfinite(time); }))
    return false;
  bool rises = true;
  bool counts = true;
  for (const Lane& lane : cut.episodes) {
    std::vector<double> times = times_of(lane, all);
    rises = rises && std::ranges::is_sorted(times);
    std::ranges::sort(times);
    counts = counts && (times[0] == 0 || times[0] == 1);
    for (std::size_t i = 1; i < times.size(); ++i) {
      const double gap = times[1] - times[0];
      counts = counts && std::abs(times[i] - times[i - 1] - gap) < kUneven * gap;
    }
  }
  return rises || counts;
}

/// A count of steps is surer than a clock, which may be coarse.
const Member* find_time(const Part& part, const Cut& cut, Notes& notes) {
  const auto first_of = [&](const auto& wanted) -> const Member* {
    for (const Member& member : part.members) {
      if (member.is_numeric() && member.shape.size() == 1 &&
          std::ranges::count(cut.used, &member) == 0 && wanted(member))
        return &member;
    }
    return nullptr;
  };
  const auto varies = [&](const Member& member) {
    const std::vector<double> all = member.load();
    return std::ranges::any_of(cut.episodes, [&](const Lane& lane) {
      const std::vector<double> own = times_of(lane, all);
      return std::ranges::adjacent_find(own, std::not_equal_to()) != own.end();
    });
  };
  for (const Meaning sure : {Meaning::counter, Meaning::clock}) {
    if (const Member* time = first_of([&](const Member& member) {
          return meaning_of(member.name) == sure && varies(member);
        }))
      return time;
  }
  if (const Member* dates = first_of([&](const Member& member) {
        return member.kind == Member::Kind::dates && varies(member);
      }))
    return dates;
  if (const Member* time = first_of([&](const Member& member) {
        return meaning_of(member.name) == Meaning::perhaps_time && counts_time(member, cut);
      }))
    return time;
  for (const Member* doubtful : meaning(part, Meaning::perhaps_time)) {
    if (doubtful->is_numeric())
      notes.warn(fmt::format("{0} is not taken for time; if it is that, say --time-column {0}",
                             doubtful->name));
  }
  for (const Member* clock : meaning(part, Meaning::clock)) {
    if (!clock->is_numeric())
      notes.warn(fmt::format(
          "{} holds neither numbers nor ISO dates, so the steps stay in the file's order",
          clock->name));
  }
  return nullptr;
}

/// With no time to go by, an episode that comes back is more likely another of the same name.
void check_no_returns(const Part& part, const Cut& cut) {
  for (const Lane& lane : cut.episodes) {
    for (std::size_t i = 1; i < lane.stretches.size(); ++i) {
      if (lane.stretches[i - 1].count < 3) continue;
      part.reject(lane.stretches[i].first,
                  fmt::format("episode {} comes back after others; name all the columns that tell "
                              "episodes apart with "
                              "--episode-column, or say --time-column none if it goes on here",
                              lane.id));
    }
  }
}

/// Steps that share a time are mostly those of several agents.
void check_repeats(const Part& part, const Member& time, const std::vector<double>& times,
                   const Cut& cut, Notes& notes) {
  std::size_t repeats = 0;
  std::size_t first_row = 0;
  for (const Lane& lane : cut.episodes) {
    const std::vector<std::size_t> rows = lane.rows();
    for (std::size_t i = 1; i < rows.size(); ++i) {
      if (times[rows[i]] == times[rows[i - 1]] && repeats++ == 0) first_row = rows[i];
    }
  }
  if (repeats == 0) return;
  const std::string cause = fmt::format(
      "{} of {} rows repeat the {} of the row before; if several agents share the steps, add their "
      "column to --episode-column",
      repeats, cut.rows, time.name);
  if (meaning_of(time.name) != Meaning::clock && time.kind != Member::Kind::dates &&
      4 * repeats >= cut.rows)
    part.reject(first_row, cause + ", and otherwise say --time-column none");
  notes.warn(part.file + ": " + cause);
}

}  // namespace

void order_steps(const Part& part, const DataChoices& choices, Cut& cut, Notes& notes) {
  const bool chosen = !choices.time_column.empty();
  const Member* time = nullptr;
  if (chosen && choices.time_column != kNone) time = &part.at(choices.time_column);
  if (!chosen && part.is_table) time = find_time(part, cut, notes);
  if (time == nullptr) {
    if (!chosen && choices.episode_columns.empty() && part.is_table) check_no_returns(part, cut);
    return notes.order("as in the file");
  }
  if (time->count() != static_cast<double>(cut.rows))
    fail("{} does not have one time for each step", time->name);
  const std::vector<double> times = load_times(part, *time);
  bool moved = false;
  for (Lane& lane : cut.episodes) {
    moved = sort_lane(part, times, lane) || moved;
    if (meaning_of(time->name) != Meaning::counter || lane.stretches.empty()) continue;
    lane.first_count = times[lane.stretches.front().first];
    lane.last_count = times[lane.stretches.back().first + lane.stretches.back().count - 1];
  }
  check_repeats(part, *time, times, cut, notes);
  cut.used.push_back(time);
  notes.order(
      fmt::format(fmt::runtime(moved ? "sorted by {}" : "by {}, as in the file"), time->name));
}

}  // namespace crtr::data
