#include "data/open.h"

#include <fmt/ranges.h>

#include "core/run_files.h"
#include "core/watch.h"
#include "crtr/evaluate.h"
#include "data/decide/axes.h"
#include "data/decide/collector.h"
#include "data/formats/files.h"
#include "data/reading_file.h"
#include "model/model_file.h"
#include "text/input_file.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr {
namespace {

using data::ReadOptions;
using Source = std::function<void(const data::Choices&, const data::Sink&)>;

constexpr std::string_view kReadAsBefore =
    "this is read as it was when the model was trained, which is no longer how crtr reads it; "
    "train anew to get today's reading";

/// One way to read the data. A pass over the parts can feed several, which a pipe needs.
struct Attempt {
  Attempt(ReadOptions given, const std::function<void(std::size_t)>& tick)
      : options(std::move(given)), collector(options, notes, tick) {}

  /// Keeps a fault for later, and from then on does nothing.
  void run(std::string_view place, const std::function<void()>& work) {
    try {
      if (!fault) data::in_file(place, work);
    } catch (const Error& error) {
      fault = shown_name(error.what(), kLongestMessage);
    }
  }

  ReadOptions options;
  data::Notes notes;
  data::Collector collector;
  std::optional<std::string> fault;
  std::optional<Dataset> result;
};

/// Leaves each attempt with a result or a fault.
void read_in_one_pass(const Source& source, const std::vector<Attempt*>& attempts,
                      const std::function<void(std::size_t)>& tick, std::string_view title) {
  const auto take = [&](const data::Part& part) {
    const std::string place =
        part.group.empty() ? part.file : part.file + ": " + shown_name(part.group);
    for (Attempt* attempt : attempts) attempt->run(place, [&] { attempt->collector.take(part); });
    if (std::ranges::all_of(attempts,
                            [](const Attempt* attempt) { return attempt->fault.has_value(); }))
      fail("no attempt is left");
  };
  data::Notes& notes = attempts[0]->notes;
  try {
    source(attempts[0]->options.choices,
           {.take = take,
            .warn = [&](const std::string& text) { notes.warn(text); },
            .leave_out = [&](const std::string& name,
                             const std::string& reason) { notes.leave_out(name, reason); },
            .tick = tick});
  } catch (const Error& error) {
    for (Attempt* attempt : attempts)
      attempt->fault = attempt->fault.value_or(shown_name(error.what(), kLongestMessage));
  }
  for (Attempt* attempt : attempts)
    attempt->run(title, [&] {
      attempt->result =
          conclude(std::move(attempt->collector).finish(), attempt->options, attempt->notes);
    });
}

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

ReadOptions wishes_of(const DataRequest& request, const std::optional<Reading>& resumed) {
  check(request.choices);
  ReadOptions options{{request.choices}, resumed};
  if (resumed) {
    options.choices.rules = {resumed->rules};
    add_assumptions(*resumed, true, options.choices);
  }
  if (resumed || request.model == nullptr) return options;
  const Model& model = *request.model;
  options.earlier = model.reading;
  add_assumptions(model.reading, false, options.choices);
  if (model.reading.arrays.empty()) options.earlier->arrays = model.features;
  options.width = model.architecture.input.size();
  options.earlier_named =
      model.features.size() == options.earlier->arrays.size() && !model.features.empty();
  // A model that learnt from a file with no header knows its columns by their numbers.
  const auto is_number = [](const std::string& name) {
    return parse_number<int>(name).has_value();
  };
  if (std::ranges::any_of(options.earlier->arrays, is_number) &&
      model.reading.rules < data::Rules::kToday)
    options.choices.rules.reads_commented_header = false;
  return options;
}

/// A model that older rules read for must find the episodes that it held out, if these are the
/// files that it knows. Empty for any other, and if the user has chosen how to read.
std::optional<ReadOptions> older_wishes(const DataRequest& request, ReadOptions options) {
  const DataChoices& choices = request.choices;
  const Model* model = request.model;
  if (model == nullptr || model->data_checksum == 0 ||
      model->reading.rules >= data::Rules::kToday || !choices.assume.empty() || choices.fps > 0)
    return std::nullopt;
  const bool overruled = !choices.keys.empty() || !choices.ignore.empty() ||
                         !choices.episode_columns.empty() || !choices.time_column.empty() ||
                         !choices.axes.empty();
  options.choices.rules = {request.paths.size() == 1 && !overruled ? model->reading.rules : 1};
  return options;
}

Dataset read_source(const Source& source, const DataRequest& request, const ReadOptions& options,
                    const std::optional<ReadOptions>& older = std::nullopt) {
  const auto tick = [](std::size_t /*bytes*/) { check_stop(); };
  const std::string title = request.paths.size() == 1 ? request.paths[0].string() : "the data";
  Attempt today(options, tick);
  std::optional<Attempt> before;
  if (older) before.emplace(*older, tick).notes.warn(std::string(kReadAsBefore));
  const auto is_models_own = [&](const Attempt& attempt) {
    return attempt.result && checksum(*attempt.result) == request.model->data_checksum;
  };
  const bool at_once = before && std::ranges::any_of(request.paths, data::is_pipe);
  read_in_one_pass(source, at_once ? std::vector{&today, &*before} : std::vector{&today}, tick,
                   title);
  if (before && !is_models_own(today)) {
    if (!at_once) read_in_one_pass(source, {&*before}, tick, title);
    if (is_models_own(*before)) return before->result.value();
  }
  if (today.fault) throw Error(*today.fault);
  return today.result.value();
}

Source files_of(const DataRequest& request) {
  if (request.paths.empty()) fail("there is no path to read");
  return [&](const data::Choices& choices, const data::Sink& sink) {
    data::read_paths(request.paths, choices, sink);
  };
}

}  // namespace

std::optional<Reading> reading_of_run(const std::filesystem::path& folder) {
  if (folder.empty() || !std::filesystem::exists(folder / kCheckpointFile)) return std::nullopt;
  const std::filesystem::path file = folder / kReadingFile;
  if (!std::filesystem::exists(file)) return Reading{};
  const std::string text = read_bytes(file, limits::kModelHeader);
  return within(file.string(), [&] { return parse_reading(text); });
}

Dataset open_data(const DataRequest& request, const std::optional<Reading>& resumed) {
  const ReadOptions options = wishes_of(request, resumed);
  return read_source(files_of(request), request, options,
                     resumed ? std::nullopt : older_wishes(request, options));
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
  ReadOptions options = wishes_of(own, resumed);
  if (options.earlier)
    options.earlier = {.left_out = options.earlier->left_out, .origin = options.earlier->origin};
  options.choices.rules.version = std::max(1, options.choices.rules.version);
  options.has_no_options = true;
  return read_source(
      [&](const data::Choices& /*choices*/, const data::Sink& sink) { sink.take(part); }, own,
      options, resumed ? std::nullopt : older_wishes(own, options));
}

Dataset open_dataset(const std::filesystem::path& path) {
  const DataRequest request{.paths = {path}};
  return read_source(files_of(request), request, {.has_no_options = true, .centres = false});
}

}  // namespace crtr
