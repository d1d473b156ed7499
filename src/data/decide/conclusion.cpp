#include "data/decide/clocks.h"
#include "data/decide/labels.h"
#include "data/names.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

std::vector<Feature> stored_features(const Collection& all) {
  std::vector<Feature> features;
  for (std::size_t place = 0; place < all.values.size(); ++place) {
    if (all.values[place].wanted != Wanted::not_at_all)
      features.push_back({place, features.size()});
  }
  return features;
}

/// A split that holds out all or nothing is none.
void drop_empty_split(Collection& all) {
  const auto held_out =
      std::ranges::count(all.episodes, std::optional(true), &Provenance::Episode::held_out);
  for (Provenance::Episode& episode : all.episodes) {
    if (held_out == 0 || held_out == std::ssize(all.episodes)) episode.held_out.reset();
  }
}

/// Such as a camera's calibration, where the state has a name that nothing suggests.
void check_something_moves(const Inspection& seen, const std::vector<Feature>& features,
                           const Notes& notes) {
  const auto moves = [&](const Feature& feature) { return seen.usual_change(feature.column) > 0; };
  std::vector<std::string> others;
  for (const auto& [name, reason] : notes.decision.left_out) {
    if (reason == "not selected") others.push_back(name);
  }
  if (!others.empty() && std::ranges::none_of(features, moves))
    fail("no feature changes within an episode; name the state with --keys, from among {}",
         listed(others));
}

/// An array of which nothing is kept is no part of the row, so that other files may lack it.
void describe_row(const Collection& all, const std::vector<Feature>& features, Reading& reading,
                  Notes& notes) {
  std::vector<bool> is_kept(all.values.size());
  for (const Feature& feature : features) is_kept[feature.place] = true;
  std::size_t place = 0;
  std::size_t in_row = 0;
  for (const auto& [name, width, value_names] : all.arrays) {
    const auto own =
        is_kept.begin() + static_cast<std::ptrdiff_t>(std::exchange(place, place + width));
    const auto kept =
        static_cast<std::size_t>(std::count(own, own + static_cast<std::ptrdiff_t>(width), true));
    if (kept == 0) continue;
    reading.value_names.push_back(value_names);
    for (std::size_t i = 0; i < width; ++i, ++in_row) {
      if (own[static_cast<std::ptrdiff_t>(i)]) continue;
      reading.left_out.push_back(in_row);
      if (!value_names.empty()) reading.value_names.back()[i].clear();
    }
    reading.arrays.push_back(name);
    notes.decision.features.push_back(width == 1 ? name
                                      : kept == width
                                          ? fmt::format("{} ({})", name, width)
                                          : fmt::format("{} ({} of {})", name, kept, width));
  }
  if (std::ranges::all_of(reading.value_names, &std::vector<std::string>::empty))
    reading.value_names.clear();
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
                               const ReadOptions& options) {
  if (options.earlier)
    return options.earlier->origin.size() == columns.size() ? options.earlier->origin
                                                            : std::vector<double>();
  std::vector<double> origin;
  origin.reserve(columns.size());
  for (const std::size_t column : columns)
    origin.push_back(options.centres ? seen.origin(column) : 0);
  return std::ranges::count(origin, 0) == std::ssize(origin) ? std::vector<double>() : origin;
}

decltype(Provenance::frames) frames_of(const Collection& all) {
  return
      [starts = all.starts, spool = all.has_frames() ? all.frames : nullptr](std::size_t episode) {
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

void mend_episodes(Collection& all, const ReadOptions& options, Notes& notes) {
  if (all.cells.categorical()) return;
  const Choices choices = options.settled();
  join_across_files(all, notes);
  if (!choices.assumes(Assumption::no_padding)) drop_padding(all, notes);
  if (choices.time_column != kNone && !options.has_no_options) check_one_source(all);
  cut_at_resets(all, options, notes);
}

Dataset conclude(Collection all, const ReadOptions& options, Notes& notes) {
  options.mend(all, options, notes);
  make_ids_unique(all);
  drop_empty_split(all);
  const double rate = settle_rate(all, options, notes);
  const Choices choices = options.settled();
  const StepStore& store = all.steps.value();
  const bool is_real = !all.cells.categorical();
  const Inspection seen(store, all.starts);
  std::vector<Feature> features = stored_features(all);
  const bool is_settled =
      options.width == features.size() ||
      (options.earlier &&
       std::ranges::equal(all.arrays, options.earlier->arrays, {}, &Collection::Array::name));
  if (is_real && !is_settled && (all.is_table || !options.has_no_options))
    drop_clocks(all, seen, choices, features, notes);
  if (!options.earlier && !options.has_no_options && choices.keys.empty())
    check_something_moves(seen, features, notes);

  std::vector<std::size_t> columns;
  std::vector<std::string> names;
  for (const Feature& feature : features) {
    columns.push_back(feature.column);
    if (all.is_table) names.push_back(lowercase(all.name_of(all.values[feature.place])));
  }
  Reading reading{.origin = is_real ? origin_for(columns, seen, options) : std::vector<double>(),
                  .episode_columns = choices.episode_columns,
                  .time_column = choices.time_column,
                  .axes = choices.axes,
                  .rules = options.version,
                  .rate = rate,
                  .assume = choices.assume,
                  .fps = choices.fps};
  describe_row(all, features, reading, notes);
  constexpr std::size_t kMostTitles = 128;
  for (const Feature& feature : features) {
    if (is_real && features.size() <= kMostTitles)
      reading.titles.push_back(all.title_of(all.values[feature.place]));
  }
  warn_of_single_steps(all.starts, notes);

  const Layout layout = is_real ? Layout{.cols = static_cast<int>(columns.size())} : all.cells;
  Dataset::Fetch fetch = store.fetch(columns, reading.origin);
  auto frames = frames_of(all);
  return {layout, all.starts, std::move(names), std::move(fetch),
          std::make_shared<Provenance>(
              std::move(reading), std::move(notes.decision), std::move(all.files),
              std::vector<Provenance::Episode>(all.episodes.begin(), all.episodes.end()),
              std::move(frames))};
}

}  // namespace crtr::data
