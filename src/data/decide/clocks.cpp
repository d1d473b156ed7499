#include "data/decide/clocks.h"

#include "core/watch.h"
#include "data/decide/times.h"
#include "data/decide/tracks.h"

namespace crtr::data {
namespace {

using Timing = Inspection::Timing;

/// What to give `--keys` so that the `clocks` are features too.
std::string keys_to_keep(const Collection& all, const std::vector<Feature>& features,
                         const std::vector<Feature>& clocks) {
  constexpr std::size_t kLongest = 200;
  std::vector<std::string> keys;
  for (const Feature& feature : features) {
    const std::string& array = all.arrays[all.values[feature.place].array].name;
    if (keys.empty() || keys.back() != array) keys.push_back(array);
  }
  for (const Feature& clock : clocks) {
    const Collection::Value& value = all.values[clock.place];
    const Collection::Array& array = all.arrays[value.array];
    const std::string key = clocks.size() == 1 ? all.name_of(value) : array.name + "[:]";
    if (array.width > 1 && keys.back() != key) keys.push_back(key);
  }
  std::string text;
  for (const std::string& key : keys) text += (text.empty() ? "" : ",") + key;
  return text.size() > kLongest ? "--keys with the name of each feature"
                                : fmt::format("--keys '{}'", text);
}

/// A column of no telling name may show that a table's rows were shuffled.
void check_not_shuffled(const Collection& all, const std::vector<Feature>& features) {
  constexpr std::size_t kEpisodesLooked = 4;
  constexpr std::size_t kValuesLooked = 1 << 22;
  const StepStore& store = all.steps.value();
  std::vector<Track> tracks;
  for (std::size_t episode = 0; episode < std::min(kEpisodesLooked, all.episodes.size()) &&
                                all.starts[episode + 1] * store.width() <= kValuesLooked;
       ++episode)
    tracks.push_back(all.whole(episode).steps);
  std::vector<double> rows;
  store.read(0, all.starts[tracks.size()], rows);
  std::vector<double> own(all.starts[tracks.size()]);
  for (const auto& [place, column] : features) {
    check_stop();
    if (all.arrays[all.values[place].array].width > 1) continue;
    for (std::size_t row = 0; row < own.size(); ++row)
      own[row] = rows[row * store.width() + column];
    if (Course(own, tracks).is_shuffled)
      fail(
          "{0} counts steps, but out of order; say --time-column {0} to sort the rows by it, or "
          "--time-column none to keep them",
          all.name_of(all.values[place]));
  }
}

}  // namespace

void drop_clocks(const Collection& all, const Inspection& seen, const Choices& choices,
                 std::vector<Feature>& features, Notes& notes) {
  const auto title_of = [&](const Feature& feature) {
    return all.title_of(all.values[feature.place]);
  };
  const auto is_named = [&](const Feature& feature) { return mentions_time(title_of(feature)); };
  const auto timing_of = [&](const Feature& feature) {
    return all.values[feature.place].wanted == Wanted::surely ? Timing::none
                                                              : seen.timing(feature.column);
  };
  const bool may_be_unordered = all.is_table && !all.is_timed && choices.time_column.empty();
  if (may_be_unordered) check_not_shuffled(all, features);
  std::vector<Feature> kept;
  std::vector<Feature> clocks;
  std::vector<Feature> suspects;
  for (const Feature& feature : features) {
    check_stop_at(feature.column);
    const Timing timing = timing_of(feature);
    const bool is_clock =
        timing == Timing::counts || (timing != Timing::none && is_named(feature)) ||
        (all.values[feature.place].wanted != Wanted::surely &&
         (seen.counts_from_1970(feature.column) || seen.counts_round(feature.column) ||
          (names_a_clock(title_of(feature)) && seen.starts_over(feature.column))));
    (is_clock ? clocks : kept).push_back(feature);
    if (!is_clock && timing == Timing::perhaps && seen.only_jitters(feature.column))
      suspects.push_back(feature);
  }
  const auto varies = [&](const Feature& feature) { return seen.varies(feature.column); };
  // Several values that drift alike are a movement, and so is the only one that varies.
  if (suspects.size() == 1 && std::ranges::count_if(kept, varies) > 1) {
    const Feature suspect = suspects[0];
    if (!seen.starts_as_a_clock(suspect.column))
      fail(
          "{0} changes at the same pace in every episode, as a clock does; say --ignore '{0}' if "
          "it only counts time, and otherwise {1}",
          title_of(suspect), keys_to_keep(all, kept, suspects));
    std::erase_if(kept, [&](const Feature& feature) { return feature.column == suspect.column; });
    clocks.push_back(suspect);
  }
  if (clocks.empty()) return;
  if (std::ranges::none_of(kept, varies) && !std::ranges::all_of(clocks, is_named)) {
    fail(
        "every value that varies only counts time, so any episode would look like progress; name "
        "other features with --keys, or say {} to learn from these",
        keys_to_keep(all, features, clocks));
  }
  if (kept.empty())
    fail("no column holds features, as {} only counts time; name some with --keys",
         title_of(clocks[0]));
  const auto falls = [&](const Feature& clock) { return seen.falls(clock.column); };
  for (const Feature& clock : clocks) {
    const std::string name = title_of(clock);
    notes.leave_out(name, "only counts time");
    if (may_be_unordered && std::ranges::all_of(clocks, falls) && !counts_down(name) &&
        all.arrays[all.values[clock.place].array].width == 1)
      refuse_direction(name);
  }
  features = std::move(kept);
}

}  // namespace crtr::data
