#include <fmt/ranges.h>

#include <numeric>

#include "core/limits.h"
#include "data/decide/restarts.h"
#include "data/decide/tracks.h"

namespace crtr::data {
namespace {

/// What may tell where episodes end.
struct Marks {
  Members keys;
  bool keys_suffice = false;  ///< Otherwise they only tell apart what runs side by side.
  Members ends;
  Members starts;
  const Member* table = nullptr;  ///< With a number for each episode.
};

bool is_flag(const Member& member) {
  bool binary = member.is_numeric();
  if (binary)
    member.for_each(
        [&](std::size_t /*row*/, double value) { binary = binary && (value == 0 || value == 1); });
  return binary;
}

Marks chosen_marks(const Part& part, std::size_t rows, const std::vector<std::string>& names) {
  Marks marks;
  for (const std::string& name : names) {
    const Member& member = part.at(name);
    const Meaning said = meaning_of(member.name);
    const bool may_flag =
        said == Meaning::end_flag || said == Meaning::start_flag || !part.is_table;
    if (!has_row_each(member, rows))
      marks.table = &member;
    else if (may_flag && said != Meaning::episode && said != Meaning::grouping && is_flag(member))
      (said == Meaning::start_flag ? marks.starts : marks.ends).push_back(&member);
    else
      marks.keys.push_back(&member);
  }
  marks.keys_suffice = marks.ends.empty() && marks.starts.empty() && !marks.keys.empty();
  return marks;
}

bool is_table_of_episodes(const Member& member, std::size_t rows) {
  const std::string_view name = std::string_view(member.name).substr(member.name.rfind('/') + 1);
  const bool named = name == "episode_ends" || name == "episode_starts" || name == "indices" ||
                     names_episode_lengths(name);
  return named && member.is_numeric() && member.shape.size() == 1 && member.shape[0] < rows;
}

Marks usual_marks(const Part& part, std::size_t rows) {
  const auto for_each_row = [&](Meaning wanted, bool numeric) {
    Members found = meaning(part, wanted);
    std::erase_if(found, [&](const Member* member) {
      return !has_row_each(*member, rows) ||
             (numeric ? !member->is_numeric() : !member->is_numeric() && !member->texts);
    });
    return found;
  };
  Marks marks{.keys = for_each_row(Meaning::episode, false),
              .ends = for_each_row(Meaning::end_flag, true),
              .starts = for_each_row(Meaning::start_flag, true)};
  // In a table the flags are labels beside the episode's own column. Among arrays they come first.
  marks.keys_suffice =
      !marks.keys.empty() && (part.is_table || (marks.ends.empty() && marks.starts.empty()));
  if (!marks.keys_suffice) marks.keys.clear();
  std::erase_if(marks.keys,
                [&](const Member* key) { return key != marks.keys[0] && !is_discrete(*key); });
  for (const Member* grouping :
       part.is_table ? for_each_row(Meaning::grouping, false) : Members()) {
    if (is_discrete(*grouping)) marks.keys.push_back(grouping);
  }
  for (const Member& member : part.members) {
    if (marks.table == nullptr && is_table_of_episodes(member, rows)) marks.table = &member;
  }
  return marks;
}

/// The table holds the episodes' lengths, their ends, their starts, or as the library imitation has
/// it, where their actions end. Empty if none of those fits.
std::vector<Track> by_table(const Part& part, const Member& table, std::size_t rows) {
  std::vector<std::size_t> ends = whole_numbers(table, SIZE_MAX / 2 / limits::kEpisodes);
  const bool of_actions = table.name == "indices";
  const Member* actions = part.find("acts");
  if (of_actions) {
    if (actions == nullptr || actions->shape.empty() || actions->shape[0] + ends.size() + 1 != rows)
      return {};
    for (std::size_t episode = 0; episode < ends.size(); ++episode) ends[episode] += episode + 1;
    ends.push_back(rows);
  } else if (std::accumulate(ends.begin(), ends.end(), std::size_t{0}) == rows &&
             !table.name.ends_with("starts")) {
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
  } else if (!names_episode_lengths(table.name) && !ends.empty() && ends[0] == 0 &&
             ends.back() < rows) {
    ends.erase(ends.begin());
    ends.push_back(rows);
  }
  if (ends.empty() || ends.back() != rows || !std::ranges::is_sorted(ends)) return {};
  std::vector<Track> tracks;
  std::size_t first = 0;
  for (const std::size_t end : ends) {
    tracks.push_back(whole_track(first, end - first));
    first = end;
  }
  return tracks;
}

[[noreturn]] void refuse_unmarked(const Part& part, std::size_t rows) {
  constexpr std::string_view kRemedy =
      "name what tells them apart with --episode-column, or say --episode-column none if this is "
      "one episode";
  if (part.is_table)
    fail("there is no column called episode, nor any other mark of where episodes end; {}",
         kRemedy);
  for (const Member* flags : meaning(part, Meaning::end_flag)) {
    if (flags->is_numeric())
      fail("{} has shape {}, not a flag for each step of the {}", flags->name, flags->shape, rows);
  }
  if (part.members.size() == 1 && part.format == "npy") {
    fail(
        "the array has shape {}, not episodes x steps x values; say --episode-column none if it is "
        "one episode",
        part.members[0].shape);
  }
  fail("flat observations need terminals or timeouts, to tell where episodes end; {}", kRemedy);
}

/// Where flags mostly come in runs, as when one stays set from a success to the end of the
/// recording, only the last of a run ends an episode.
void keep_runs_whole(const std::vector<Track>& tracks, std::vector<bool>& ends, Notes& notes) {
  std::vector<std::size_t> inner;
  std::size_t runs = 0;
  std::size_t long_runs = 0;
  for (const Track& track : tracks) {
    const std::vector<std::size_t> rows = track.rows();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!ends[rows[i]]) continue;
      const bool begins = i == 0 || !ends[rows[i - 1]];
      const bool goes_on = i + 1 < rows.size() && ends[rows[i + 1]];
      runs += begins ? 1 : 0;
      long_runs += begins && goes_on ? 1 : 0;
      if (goes_on) inner.push_back(rows[i]);
    }
  }
  if (long_runs < 2 || 2 * long_runs <= runs) return;
  for (const std::size_t row : inner) ends[row] = false;
  notes.episodes("where a flag stays set, the last counts");
}

void cut_by_flags(const Part& part, const Marks& marks, const std::vector<Track>& tracks, Cut& cut,
                  Notes& notes) {
  std::vector<bool> ends = flagged(part, marks.ends, cut.rows);
  const std::vector<bool> starts = flagged(part, marks.starts, cut.rows);
  if (!ends.empty()) keep_runs_whole(tracks, ends, notes);
  cut.is_flagged = true;
  cut.is_open = tracks.size() == 1 && (ends.empty() || !ends.back());
  if (part.role == Part::Role::one_of_many) keep_tail_whole(ends);
  for (const Track& track : tracks) split_track(track, ends, starts, cut.episodes);
  if (!marks.ends.empty()) notes.episodes("end at " + names_of(marks.ends, " or "));
  if (!marks.starts.empty()) notes.episodes("start at " + names_of(marks.starts, " or "));
  for (const Members& flags : {marks.ends, marks.starts})
    cut.used.insert(cut.used.end(), flags.begin(), flags.end());
}

}  // namespace

Cut cut_rows(const Part& part, std::size_t rows, const Choices& choices, Notes& notes) {
  const bool chosen = !choices.episode_columns.empty();
  Cut cut{.rows = rows};
  if (chosen ? choices.episode_columns[0] == kNone : part.role == Part::Role::one_episode) {
    notes.episodes("one in each file or group");
    cut.episodes = {whole_track(0, rows)};
    return cut;
  }
  const Marks marks =
      chosen ? chosen_marks(part, rows, choices.episode_columns) : usual_marks(part, rows);
  const bool has_flags = !marks.ends.empty() || !marks.starts.empty();
  // Flags may miss the episodes that ran out of time, which a table of all episodes cannot.
  if (marks.table != nullptr && !marks.keys_suffice) {
    cut.episodes = by_table(part, *marks.table, rows);
    if (!cut.episodes.empty()) {
      notes.episodes("as " + marks.table->name + " lists them");
      cut.used = {marks.table};
      return cut;
    }
    if (chosen || (!has_flags && part.role == Part::Role::all_data))
      fail("{} holds neither the lengths nor the ends of episodes with {} steps in all",
           marks.table->name, rows);
  }
  cut.used = marks.keys;
  std::vector<Track> tracks =
      marks.keys.empty() ? std::vector{whole_track(0, rows)} : by_keys(part, marks.keys, rows);
  if (marks.keys_suffice || tracks.size() > 1)
    notes.episodes("by " + names_of(marks.keys, " and "));
  const Member* counter = chosen || !part.is_table ? nullptr : find_counter(part, rows);
  const bool reads_time = !marks.keys_suffice && choices.time_column.empty();
  if (reads_time) turn_round_if_newest_first(part, rows, tracks, notes);
  cut.is_open = tracks.size() == 1 && part.is_table && !marks.keys_suffice;
  if (marks.keys_suffice) {
    cut.episodes = std::move(tracks);
  } else if (const auto starts = restarts(part, counter, tracks); !starts.empty()) {
    for (const Track& track : tracks) split_track(track, {}, starts, cut.episodes);
    notes.episodes("start where " + counter->name + " starts over");
  } else if (has_flags) {
    cut_by_flags(part, marks, tracks, cut, notes);
  } else if (const auto anew =
                 reads_time ? clock_restarts(part, rows, tracks) : std::vector<bool>();
             !anew.empty()) {
    for (const Track& track : tracks) split_track(track, {}, anew, cut.episodes);
    notes.episodes("start where the time starts over");
  } else if (part.role == Part::Role::all_data && !choices.assumes(Assumption::resets)) {
    refuse_unmarked(part, rows);
  } else {
    notes.episodes("one in each file or group");
    cut.episodes = std::move(tracks);
    for (Track& track : cut.episodes)
      track.id = cut.episodes.size() == 1 ? "" : part.id + (part.id.empty() ? "" : "/") + track.id;
  }
  return cut;
}

}  // namespace crtr::data
