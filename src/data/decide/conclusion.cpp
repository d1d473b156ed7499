#include <fmt/ranges.h>

#include "data/decide/collector.h"
#include "data/decide/inspection.h"
#include "data/names.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

using Value = Collection::Value;
using Timing = Inspection::Timing;

/// A wanted value, and its column in the store.
struct Feature {
  std::size_t place;
  std::size_t column;
};

std::vector<Feature> stored_features(const Collection& all) {
  std::vector<Feature> features;
  for (std::size_t place = 0; place < all.values.size(); ++place) {
    if (all.values[place].wanted != Wanted::not_at_all)
      features.push_back({place, features.size()});
  }
  return features;
}

void drop_clocks(const Collection& all, const Inspection& seen, std::vector<Feature>& features,
                 Notes& notes) {
  const auto is_named = [&](const Feature& feature) {
    return mentions_time(all.arrays[all.values[feature.place].array].name);
  };
  std::vector<Feature> kept;
  std::vector<Feature> clocks;
  for (const Feature& feature : features) {
    const Value& value = all.values[feature.place];
    const Timing timing =
        value.wanted == Wanted::surely ? Timing::none : seen.timing(feature.column);
    const bool is_clock = timing == Timing::counts || (timing != Timing::none && is_named(feature));
    (is_clock ? clocks : kept).push_back(feature);
    if (!is_clock && timing == Timing::perhaps)
      notes.warn(
          fmt::format("{0} changes at the same pace in every episode; if it only counts time, say "
                      "--ignore '{0}'",
                      all.name_of(value)));
  }
  if (clocks.empty()) return;
  const bool has_others = std::ranges::any_of(
      kept, [&](const Feature& feature) { return seen.varies(feature.column); });
  if (!has_others && !std::ranges::all_of(clocks, is_named)) {
    notes.warn(
        "every value that varies only counts time, so any figure of progress on this data means "
        "nothing");
    return;
  }
  if (kept.empty())
    fail("no column holds features, as {} only counts time; name some with --keys",
         all.name_of(all.values[clocks[0].place]));
  for (const Feature& clock : clocks) {
    const std::string name = all.name_of(all.values[clock.place]);
    notes.leave_out(name, "only counts time");
    if (all.is_table && seen.falls(clock.column))
      notes.warn(fmt::format(
          "{0} counts down; if the newest rows come first, say --time-column {0}", name));
  }
  features = std::move(kept);
}

/// An array of which nothing is kept is no part of the row, so that other files may lack it.
void describe_row(const Collection& all, const std::vector<Feature>& features, Reading& reading,
                  Notes& notes) {
  std::vector<bool> is_kept(all.values.size());
  for (const Feature& feature : features) is_kept[feature.place] = true;
  std::size_t place = 0;
  std::size_t in_row = 0;
  for (const auto& [name, width] : all.arrays) {
    const auto own =
        is_kept.begin() + static_cast<std::ptrdiff_t>(std::exchange(place, place + width));
    const auto kept =
        static_cast<std::size_t>(std::count(own, own + static_cast<std::ptrdiff_t>(width), true));
    if (kept == 0) continue;
    for (std::size_t i = 0; i < width; ++i, ++in_row) {
      if (!own[static_cast<std::ptrdiff_t>(i)]) reading.left_out.push_back(in_row);
    }
    reading.arrays.push_back(name);
    notes.decision.features.push_back(width == 1 ? name
                                      : kept == width
                                          ? fmt::format("{} ({})", name, width)
                                          : fmt::format("{} ({} of {})", name, kept, width));
  }
}

void warn_of_oddities(const Collection& all, const Inspection::Oddities& odd, Notes& notes) {
  const auto first_of = [&](const std::vector<Inspection::Place>& places) {
    const std::string& id = all.episodes[places[0].episode].id;
    return fmt::format("first at step {} of episode {}", places[0].step,
                       id.empty() ? std::to_string(places[0].episode) : id);
  };
  if (!odd.jumps.empty()) {
    notes.warn(
        fmt::format("the state makes {} of many usual steps, {}; if those are resets that the file "
                    "does not mark, name the marks with --episode-column",
                    counted(odd.jumps.size(), "jump"), first_of(odd.jumps)));
  }
  if (!odd.padding.empty()) {
    notes.warn(fmt::format(
        "zeros fill the end of {}, {}; if that is padding, name the lengths with --episode-column",
        counted(odd.padding.size(), "episode"), first_of(odd.padding)));
  }
}

void warn_of_single_steps(const std::vector<std::size_t>& starts, Notes& notes) {
  std::size_t single = 0;
  for (std::size_t next = 1; next < starts.size(); ++next)
    single += starts[next] - starts[next - 1] == 1 ? 1 : 0;
  if (single > 0)
    notes.warn(fmt::format("{} can teach nothing; are the end-of-episode flags right?",
                           counted(single, "one-step episode")));
}

std::vector<double> origin_for(const std::vector<std::size_t>& columns, const Inspection& seen,
                               const Wishes& wishes) {
  if (wishes.earlier)
    return wishes.earlier->origin.size() == columns.size() ? wishes.earlier->origin
                                                           : std::vector<double>();
  std::vector<double> origin;
  origin.reserve(columns.size());
  for (const std::size_t column : columns)
    origin.push_back(wishes.centres ? seen.origin(column) : 0);
  return std::ranges::count(origin, 0) == std::ssize(origin) ? std::vector<double>() : origin;
}

decltype(Provenance::frames) frames_of(const Collection& all) {
  const bool has_all = all.frames->size() == all.starts.back() * sizeof(Provenance::Frame);
  return [starts = all.starts, spool = has_all ? all.frames : nullptr](std::size_t episode) {
    std::vector<Provenance::Frame> frames;
    for (std::size_t index = starts.at(episode); index < starts.at(episode + 1); ++index)
      frames.push_back({static_cast<std::int64_t>(index), std::ssize(frames)});
    if (spool)
      spool->read(starts[episode] * sizeof(Provenance::Frame),
                  std::as_writable_bytes(std::span(frames)));
    return frames;
  };
}

}  // namespace

Dataset conclude(Collection all, const Wishes& wishes, Notes& notes) {
  const StepStore& store = all.steps.value();
  const bool is_real = !all.cells.categorical();
  const Inspection seen(store, all.starts);
  std::vector<Feature> features = stored_features(all);
  const bool is_settled = wishes.as_released() || wishes.width == features.size() ||
                          (wishes.earlier && std::ranges::equal(all.arrays, wishes.earlier->arrays,
                                                                {}, &Collection::Array::name));
  if (is_real && !is_settled && (all.is_table || !wishes.takes_clocks))
    drop_clocks(all, seen, features, notes);

  std::vector<std::size_t> columns;
  std::vector<std::string> names;
  for (const Feature& feature : features) {
    columns.push_back(feature.column);
    if (all.is_table) names.push_back(lowercase(all.name_of(all.values[feature.place])));
  }
  const Reading earlier = wishes.earlier.value_or(Reading{});
  const DataChoices& choices = wishes.choices;
  Reading reading{
      .origin = is_real ? origin_for(columns, seen, wishes) : std::vector<double>(),
      .episode_columns =
          choices.episode_columns.empty() ? earlier.episode_columns : choices.episode_columns,
      .time_column = choices.time_column.empty() ? earlier.time_column : choices.time_column,
      .axes = choices.axes.empty() ? earlier.axes : choices.axes,
      .as_released = earlier.as_released};
  describe_row(all, features, reading, notes);
  warn_of_single_steps(all.starts, notes);
  if (is_real) warn_of_oddities(all, seen.find_oddities(columns), notes);

  const Layout layout = is_real ? Layout{.cols = static_cast<int>(columns.size())} : all.cells;
  Dataset::Fetch fetch = store.fetch(columns, reading.origin);
  auto frames = frames_of(all);
  return {layout, all.starts, std::move(names), std::move(fetch),
          std::make_shared<Provenance>(std::move(reading), std::move(notes.decision),
                                       std::move(all.files), std::move(all.episodes),
                                       std::move(frames))};
}

}  // namespace crtr::data
