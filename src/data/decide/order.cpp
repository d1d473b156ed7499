#include "data/decide/times.h"
#include "data/decide/tracks.h"
#include "text/user_names.h"

namespace crtr::data {
namespace {

/// A lower-case t is time if it never falls, or if it is a shuffled count from 0 or 1.
bool counts_time(const Member& column, const Cut& cut) {
  constexpr double kUneven = 0.1;
  const std::vector<double> all = column.load();
  if (!column.name.starts_with('t') ||
      !std::ranges::all_of(all, [](double time) { return std::isfinite(time); }))
    return false;
  bool rises = true;
  bool counts = true;
  for (const Track& track : cut.episodes) {
    std::vector<double> times = track.pick(all);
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

/// Those that have a value for each row, and no other use yet.
Members free_columns(const Part& part, const Cut& cut) {
  Members columns;
  for (const Member& member : part.members) {
    if (!member.shape.empty() && member.count() == static_cast<double>(cut.rows) &&
        (!part.is_table || member.shape.size() == 1) && std::ranges::count(cut.used, &member) == 0)
      columns.push_back(&member);
  }
  return columns;
}

bool text_varies(const Member& column, const Cut& cut) {
  const ReadText next = column.texts();
  std::vector<double> hashes(cut.rows);
  for (double& hash : hashes) hash = static_cast<std::uint32_t>(std::hash<std::string>()(next()));
  return Course(hashes, cut.episodes).varies;
}

/// A column that is time by its name and its values together. If the rows follow it already, it
/// only leaves its times in the cut.
const Member* find_likely_time(const Part& part, Cut& cut) {
  const Member* found = nullptr;
  const Member* doubtful = nullptr;
  for (const Member* column : free_columns(part, cut)) {
    const Meaning said = meaning_of(column->name);
    if (!column->is_numeric()) {
      if (said == Meaning::clock && column->texts && text_varies(*column, cut)) return column;
      continue;
    }
    const bool is_named = said == Meaning::counter || names_a_clock(column->name);
    const bool is_t = part.is_table && said == Meaning::perhaps_time;
    if (!is_named && !is_t && (!part.is_table || said != Meaning::index)) continue;
    std::vector<double> values = column->load();
    const Course course(values, cut.episodes);
    if (is_named && course.rises_strictly) {
      cut.times = std::move(values);
      return nullptr;
    }
    const bool is_small_t = is_t && column->name.starts_with('t');
    const bool is_backwards = course.falls && (said == Meaning::counter || said == Meaning::clock ||
                                               ((is_named || is_small_t) && course.is_even));
    if (found == nullptr && (is_backwards || course.is_shuffled)) found = column;
    if (course.falls && (is_named || is_small_t || course.is_even)) doubtful = column;
  }
  if (found == nullptr && doubtful != nullptr) refuse_direction(doubtful->name);
  return found;
}

/// With no time to go by, an episode that comes back is more likely another of the same name.
void check_no_returns(const Part& part, const Cut& cut) {
  for (const Track& track : cut.episodes) {
    for (std::size_t i = 1; i < track.stretches.size(); ++i) {
      if (track.stretches[i - 1].count < 3) continue;
      part.reject(track.stretches[i].first,
                  fmt::format("episode {} comes back after others; name all the columns that tell "
                              "episodes apart with "
                              "--episode-column, or say --time-column none if it goes on here",
                              shown_name(track.id)));
    }
  }
}

const Member& chosen_time(const Part& part, const std::string& name) {
  // pandas writes its index with no name.
  const bool is_unnamed = name == "index" && part.find(name) == nullptr && part.find("") != nullptr;
  return part.at(is_unnamed ? "" : name);
}

}  // namespace

/// A count of steps is surer than a clock, which may be coarse.
const Member* find_sure_time(const Part& table, const Cut& cut) {
  const Members columns = free_columns(table, cut);
  const auto first_of = [&](const auto& wanted) -> const Member* {
    const auto found = std::ranges::find_if(
        columns, [&](const Member* column) { return column->is_numeric() && wanted(*column); });
    return found == columns.end() ? nullptr : *found;
  };
  const auto varies = [&](const Member& member) {
    const std::vector<double> all = member.load();
    return std::ranges::any_of(cut.episodes, [&](const Track& track) {
      const std::vector<double> own = track.pick(all);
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
  return first_of([&](const Member& member) {
    return meaning_of(member.name) == Meaning::perhaps_time && counts_time(member, cut);
  });
}

void order_steps(const Part& part, const Choices& choices, Cut& cut, Notes& notes) {
  const bool chosen = !choices.time_column.empty();
  const Member* time = nullptr;
  if (chosen && choices.time_column != kNone) time = &chosen_time(part, choices.time_column);
  if (part.is_table && !chosen) time = find_sure_time(part, cut);
  if (time == nullptr && !chosen) time = find_likely_time(part, cut);
  if (time == nullptr) {
    if (!chosen && choices.episode_columns.empty() && part.is_table) check_no_returns(part, cut);
    return notes.order("as in the file");
  }
  if (time->count() != static_cast<double>(cut.rows))
    fail("{} does not have one time for each step", time->name);
  cut.time = time;
  cut.times = load_times(part, *time);
  bool moved = false;
  for (Track& track : cut.episodes) {
    moved = sort_track(part, cut.times, track) || moved;
    if (meaning_of(time->name) != Meaning::counter || track.stretches.empty()) continue;
    track.first_count = cut.times[track.stretches.front().first];
    track.last_count = cut.times[track.stretches.back().first + track.stretches.back().count - 1];
  }
  cut.used.push_back(time);
  notes.order(fmt::format(fmt::runtime(moved ? "sorted by {}" : "by {}, as in the file"),
                          time->name.empty() ? "the unnamed column" : time->name));
}

void check_repeats(const Part& part, const Cut& cut) {
  if (cut.time == nullptr || cut.time->kind != Member::Kind::numbers) return;
  const Meaning said = meaning_of(cut.time->name);
  if (said == Meaning::clock || (said != Meaning::counter && mentions_time(cut.time->name))) return;
  std::size_t repeats = 0;
  std::size_t first_row = 0;
  for (const Track& track : cut.episodes) {
    const std::vector<std::size_t> rows = track.rows();
    for (std::size_t i = 1; i < rows.size(); ++i) {
      if (cut.times[rows[i]] == cut.times[rows[i - 1]] && repeats++ == 0) first_row = rows[i];
    }
  }
  if (repeats == 0 || 4 * repeats < cut.rows) return;
  part.reject(first_row,
              fmt::format("{} of {} rows repeat the {} of the row before; if several agents share "
                          "the steps, add their column to --episode-column, and otherwise say "
                          "--time-column none",
                          repeats, cut.rows, cut.time->name));
}

}  // namespace crtr::data
