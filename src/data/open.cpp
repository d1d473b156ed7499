#include "data/open.h"

#include <fmt/ranges.h>

#include "core/run_files.h"
#include "crtr/model.h"
#include "data/decide/axes.h"
#include "data/decide/collector.h"
#include "data/formats/files.h"
#include "data/reading_file.h"
#include "migrate/reading.h"
#include "text/input_file.h"
#include "text/user_names.h"
#include "video/embedding.h"

namespace crtr {
namespace {

using data::ReadOptions;
using data::Source;

void check(const DataChoices& choices) {
  for (const std::string& word : choices.assume) parse_choice<data::Assumption>("--assume", word);
  const data::Choices given{choices};
  if (given.assumes(data::Assumption::resets) && given.assumes(data::Assumption::no_resets))
    fail("--assume takes resets or no-resets, not both");
  check_range("--fps", choices.fps, 0, 1e9);
}

/// What the user says of resets now overrules what was said of them before.
void add_assumptions(const Reading& earlier, bool are_same_files, data::Choices& choices) {
  using data::Assumption;
  const bool is_told =
      choices.assumes(Assumption::resets) || choices.assumes(Assumption::no_resets);
  for (const std::string& word : earlier.assume) {
    const auto what = parse_choice<Assumption>("--assume", word);
    const bool holds =
        what <= Assumption::no_resets ? !is_told : are_same_files || what <= Assumption::one_state;
    if (holds && !choices.assumes(what)) choices.assume.push_back(word);
  }
}

ReadOptions options_for(const DataRequest& request, const std::optional<Reading>& resumed) {
  check(request.choices);
  ReadOptions options{{request.choices}, resumed};
  if (request.paths.size() == 1) options.title = request.paths[0];
  if (resumed) add_assumptions(*resumed, true, options.choices);
  if (resumed || request.model == nullptr) return options;
  const Model& model = *request.model;
  options.earlier = model.reading;
  add_assumptions(model.reading, false, options.choices);
  if (model.reading.arrays.empty()) options.earlier->arrays = model.features;
  options.width = model.architecture.input.size();
  options.earlier_named =
      model.features.size() == options.earlier->arrays.size() && !model.features.empty();
  return options;
}

Dataset read_for(const DataRequest& request, bool resumes, const Source& source,
                 const ReadOptions& options) {
  if (!options.earlier || options.earlier->rules == data::kReaderVersion)
    return read_source(source, options);
  return resumes ? migrate::read_for_run(source, options)
                 : migrate::read_for_model(source, options, request);
}

Source files_of(const DataRequest& request) {
  if (request.paths.empty()) fail("there is no path to read");
  return [&](const data::Choices& choices, const data::Sink& sink) {
    data::read_paths(request.paths, choices, sink);
  };
}

}  // namespace

Dataset data::read_source(const Source& source, const ReadOptions& options) try {
  Notes notes;
  Collector collector(options, notes);
  const auto take = [&](const Part& part) {
    in_file(part.group.empty() ? part.file : part.file + ": " + shown_name(part.group),
            [&] { collector.take(part); });
  };
  source(options.choices,
         {.take = take,
          .warn = [&](const std::string& text) { notes.warn(text); },
          .leave_out = [&](const std::string& name,
                           const std::string& reason) { notes.leave_out(name, reason); }});
  return in_file(options.title,
                 [&] { return conclude(std::move(collector).finish(), options, notes); });
} catch (const Error& error) {
  throw Error(shown_name(error.what(), kLongestMessage));
}

std::optional<Reading> reading_of_run(const std::filesystem::path& folder) {
  if (folder.empty() || !std::filesystem::exists(folder / kCheckpointFile)) return std::nullopt;
  const std::filesystem::path file = folder / kReadingFile;
  if (!std::filesystem::exists(file)) return Reading{};
  const std::string text = read_bytes(file, limits::kModelHeader);
  return within(file.string(), [&] { return parse_reading(text); });
}

Dataset open_data(const DataRequest& request, const std::optional<Reading>& resumed) {
  const Source source = files_of(request);
  const ReadOptions options = options_for(request, resumed);
  if (auto viewing = video::choose_cameras(request, options.earlier))
    return video::read_videos(source, options, std::move(*viewing), request);
  return read_for(request, resumed.has_value(), source, options);
}

Dataset open_data(const DataRequest& request) {
  return open_data(request, reading_of_run(request.resumed_run));
}

Dataset data_of(std::span<const double> values, std::span<const std::size_t> starts,
                const DataRequest& request, bool stacked) {
  const auto numbers_of = []<class Number>(std::span<const Number> all) {
    return [all] {
      return [left = all](std::span<double> out) mutable {
        std::ranges::copy(left.first(out.size()), out.begin());
        left = left.subspan(out.size());
      };
    };
  };
  const std::size_t width = values.size() / starts.back();
  if (stacked) {
    const data::Member block{.shape = {starts.size() - 1, starts[1], width},
                             .numbers = numbers_of(values)};
    const data::AxisTrends trends(block);
    if (const bool is_first = trends.runs_along_first(); is_first || trends.runs_along_last())
      fail(
          "time seems to run along the {} axis of the array, whose shape is {}; make it episodes x "
          "steps x values, or pass a list of episodes if it is so already",
          is_first ? "first" : "last", block.shape);
  }
  const data::Part part{
      .file = "the data",
      .format = "arrays",
      .members = {
          {.name = "observations", .shape = {starts.back(), width}, .numbers = numbers_of(values)},
          {.name = "episode_ends",
           .shape = {starts.size() - 1},
           .numbers = numbers_of(starts.subspan(1))}}};
  const DataRequest own{.model = request.model};
  const std::optional<Reading> resumed = reading_of_run(request.resumed_run);
  ReadOptions options = options_for(own, resumed);
  if (options.earlier)
    options.earlier = {.left_out = options.earlier->left_out,
                       .origin = options.earlier->origin,
                       .rules = options.earlier->rules};
  options.has_no_options = true;
  const auto source = [&](const data::Choices& /*choices*/, const data::Sink& sink) {
    sink.take(part);
  };
  return read_for(own, resumed.has_value(), source, options);
}

Dataset open_dataset(const std::filesystem::path& path) {
  const DataRequest request{.paths = {path}};
  return read_source(files_of(request), {.has_no_options = true, .centres = false, .title = path});
}

}  // namespace crtr
