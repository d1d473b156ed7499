#include "data/decide/tracks.h"

#include <fmt/ranges.h>

#include <map>
#include <numeric>
#include <ranges>

#include "core/limits.h"
#include "core/watch.h"
#include "text/user_names.h"

namespace crtr::data {

void Track::add(std::size_t first, std::size_t count) {
  if (count == 0) return;
  if (stretches.empty() || stretches.back().first + stretches.back().count != first)
    stretches.push_back({first, 0});
  stretches.back().count += count;
}

std::size_t Track::length() const {
  std::size_t total = 0;
  for (const Stretch& stretch : stretches) total += stretch.count;
  return total;
}

std::vector<std::size_t> Track::rows() const {
  std::vector<std::size_t> all;
  for (const auto& [first, count] : stretches) {
    for (std::size_t row = first; row < first + count; ++row) all.push_back(row);
  }
  return all;
}

std::vector<double> Track::pick(const std::vector<double>& values) const {
  std::vector<double> own;
  for (const auto& [first, count] : stretches) {
    const auto stretch = std::span(values).subspan(first, count);
    own.insert(own.end(), stretch.begin(), stretch.end());
  }
  return own;
}

void Track::reverse() {
  const std::vector<std::size_t> all = rows();
  stretches.clear();
  for (const std::size_t row : all | std::views::reverse) add(row);
}

Track whole_track(std::size_t first, std::size_t count) {
  Track track;
  track.add(first, count);
  return track;
}

void check_episode_count(std::size_t count) {
  if (count > limits::kEpisodes)
    fail("the data is over the limit of {} episodes", limits::kEpisodes);
}

bool has_row_each(const Member& member, std::size_t rows) {
  return !member.shape.empty() && member.shape[0] == rows && member.count(1) == 1;
}

Members meaning(const Part& part, Meaning wanted) {
  Members found;
  for (const Member& member : part.members) {
    if (meaning_of(member.name) == wanted) found.push_back(&member);
  }
  return found;
}

std::string names_of(const Members& members, std::string_view between) {
  std::vector<std::string> names;
  for (const Member* member : members) names.push_back(shown_name(member->name));
  return fmt::to_string(fmt::join(names, between));
}

ReadText read_texts(const Member& member) {
  if (member.texts) return member.texts();
  if (!member.is_numeric()) fail("{} is {}", member.name, member.remark);
  return [values = member.load(), next = std::size_t{0}]() mutable {
    return fmt::to_string(values[next++]);
  };
}

bool is_discrete(const Member& member) {
  constexpr std::size_t kLooked = 1000;
  if (!member.is_numeric()) return member.texts && member.remark != "empty";
  return member.count(1) == 1 && std::ranges::all_of(member.load(kLooked), [](double value) {
           return value == std::floor(value);
         });
}

std::vector<Track> by_keys(const Part& part, const Members& keys, std::size_t rows) {
  std::vector<ReadText> readers;
  for (const Member* key : keys) readers.push_back(read_texts(*key));
  std::map<std::vector<std::string>, std::size_t> numbers;
  std::vector<Track> tracks;
  std::vector<std::string> key(keys.size());
  for (std::size_t row = 0; row < rows; ++row) {
    check_stop_at(row);
    for (std::size_t i = 0; i < keys.size(); ++i) key[i] = readers[i]();
    if (key[0].empty()) part.reject(row, "the episode is missing");
    const auto [entry, fresh] = numbers.try_emplace(key, tracks.size());
    if (fresh) tracks.push_back({key[0]});
    check_episode_count(tracks.size());
    tracks[entry->second].add(row);
  }
  const auto same_id = [](const auto& one, const auto& other) {
    return one.first[0] == other.first[0];
  };
  if (std::ranges::adjacent_find(numbers, same_id) == numbers.end()) return tracks;
  std::vector<std::size_t> as_in_file(keys.size());
  std::iota(as_in_file.begin(), as_in_file.end(), 0);
  std::ranges::sort(as_in_file, {}, [&](std::size_t i) { return keys[i]; });
  for (const auto& [values, number] : numbers) {
    tracks[number].id.clear();
    for (const std::size_t i : as_in_file)
      tracks[number].id += (i == as_in_file[0] ? "" : "/") + values[i];
  }
  return tracks;
}

std::vector<bool> flagged(const Part& part, const Members& flags, std::size_t rows) {
  std::vector<bool> set(flags.empty() ? 0 : rows);
  for (const Member* flag : flags) {
    flag->for_each([&](std::size_t row, double value) {
      if (std::isnan(value)) part.reject(row, fmt::format("{} is NaN at step {}", flag->name, row));
      if (value != 0) set[row] = true;
    });
  }
  return set;
}

void keep_tail_whole(std::vector<bool>& ends) {
  for (auto flag = ends.rbegin(); flag != ends.rend() && *flag; ++flag) *flag = false;
}

void split_track(const Track& track, const std::vector<bool>& ends, const std::vector<bool>& starts,
                 std::vector<Track>& out) {
  bool ended = true;
  for (const auto& [first, count] : track.stretches) {
    for (std::size_t row = first; row < first + count; ++row) {
      check_stop_at(row);
      if (ended || (!starts.empty() && starts[row])) out.emplace_back();
      check_episode_count(out.size());
      out.back().add(row);
      ended = !ends.empty() && ends[row];
    }
  }
}

std::vector<std::size_t> whole_numbers(const Member& member, std::size_t most) {
  check_episode_count(static_cast<std::size_t>(std::min(member.count(), 1e18)));
  std::vector<std::size_t> numbers;
  member.for_each([&](std::size_t episode, double value) {
    if (value < 0 || value > static_cast<double>(most) || value != std::floor(value))
      fail("{} is {} for episode {}, not a whole number from 0 to {}", member.name, value, episode,
           most);
    numbers.push_back(static_cast<std::size_t>(value));
  });
  return numbers;
}

Cut cut_padded(const Member& example, const Member* lengths) {
  const std::size_t episodes = example.shape[0];
  const std::size_t steps = example.shape[1];
  check_episode_count(episodes);
  if (lengths != nullptr && lengths->count() != static_cast<double>(episodes))
    fail("there are {} lengths for {} episodes", lengths->count(), episodes);
  const auto used =
      lengths != nullptr ? whole_numbers(*lengths, steps) : std::vector(episodes, steps);
  Cut cut{.leading = 2, .rows = episodes * steps};
  for (std::size_t episode = 0; episode < episodes; ++episode)
    cut.episodes.push_back(whole_track(episode * steps, used[episode]));
  if (lengths != nullptr) cut.used = {lengths};
  return cut;
}

bool sort_track(const Part& part, const std::vector<double>& times, Track& track) {
  std::vector<std::size_t> rows = track.rows();
  const auto time_of = [&](std::size_t row) { return times[row]; };
  check_stop();
  if (std::ranges::is_sorted(rows, {}, time_of)) return false;
  if (std::ranges::is_sorted(rows, std::greater(), time_of)) {
    track.reverse();
    return true;
  }
  std::size_t compared = 0;
  std::ranges::stable_sort(rows, [&](std::size_t one, std::size_t other) {
    check_stop_at(compared++);
    return times[one] < times[other];
  });
  if (const auto repeat = std::ranges::adjacent_find(rows, {}, time_of); repeat != rows.end()) {
    part.reject(
        *std::next(repeat),
        fmt::format(
            "{} starts over, or has the same time twice; name the columns that tell "
            "episodes apart with --episode-column, or keep the file's order with --time-column "
            "none",
            track.id.empty() ? "the episode" : "episode " + shown_name(track.id)));
  }
  track.stretches.clear();
  for (const std::size_t row : rows) track.add(row);
  return true;
}

std::string spelling(const Member& member, std::size_t row) {
  constexpr std::size_t kLongest = 60;
  const ReadText next = read_texts(member);
  for (std::size_t before = 0; before < row; ++before) next();
  const std::string text = next();
  return text.size() > kLongest
             ? text.substr(0, text.rfind(' ', kLongest)).substr(0, kLongest) + " ..."
             : text;
}

}  // namespace crtr::data
