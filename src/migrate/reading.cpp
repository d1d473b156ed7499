#include "migrate/reading.h"

#include <nlohmann/json.hpp>

#include "crtr/evaluate.h"
#include "data/decide/collection.h"
#include "data/formats/files.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::migrate {
namespace {

/// Earlier readers mended no episodes, and knew no tasks, splits or rates. What they took for
/// features is settled.
void leave_unmended(data::Collection& all, const data::ReadOptions& /*options*/,
                    data::Notes& /*notes*/) {
  for (data::Collection::Episode& episode : all.episodes) {
    episode.task.clear();
    episode.held_out.reset();
    episode.rate = 0;
    episode.is_rate_declared = false;
  }
  for (data::Collection::Value& value : all.values) {
    if (value.wanted == data::Wanted::if_fit) value.wanted = data::Wanted::surely;
  }
  all.is_timed = true;
}

/// Passes on a part as earlier readers saw it, where a step consists of the `arrays`.
void take_as_then(data::Part part, const std::vector<std::string>& arrays, const data::Sink& sink) {
  for (data::Member& member : part.members) member.value_names.clear();
  if (part.role != data::Part::Role::all_data && !part.is_table && !arrays.empty()) {
    const data::Member* steps = part.find(arrays[0]);
    if (steps != nullptr && !steps->shape.empty() && steps->shape[0] == 0) return;
    // The only matrix stood in for them, even if it was just the episode's first state.
    const auto is_row = [](const data::Member& member) {
      return member.is_numeric() && member.shape.size() > 1 && member.shape[0] == 1;
    };
    if (steps == nullptr && std::ranges::count_if(part.members, is_row) == 1 &&
        data::holds_no_steps(part, {}, {arrays}))
      std::ranges::find_if(part.members, is_row)->name = arrays[0];
  }
  sink.take(part);
}

Dataset read_as_version(int version, const data::Source& source, data::ReadOptions options) {
  options.version = version;
  options.extract = version == 0 ? extract_as_version_0 : extract_as_version_1;
  options.mend = leave_unmended;
  const auto as_then = [&](data::Choices choices, const data::Sink& sink) {
    choices.assume.emplace_back("whole");
    choices.is_literal = true;
    choices.takes_commented_header = false;
    data::Sink inner = sink;
    inner.take = [&](const data::Part& part) {
      take_as_then(part, options.earlier.value().arrays, sink);
    };
    source(choices, inner);
  };
  return read_source(as_then, options);
}

/// Today's reading, unless only that of `version` gives the steps that the model learnt from.
Dataset read_either(int version, const data::Source& source, const data::ReadOptions& options,
                    const Model& model) {
  std::optional<std::string> fault;
  const auto attempt = [&](const auto& read) -> std::optional<Dataset> {
    try {
      return read();
    } catch (const Error& error) {
      fault = fault.value_or(error.what());
      return std::nullopt;
    }
  };
  const auto today = attempt([&] { return read_source(source, options); });
  if (today && checksum(*today) == model.data_checksum) return *today;
  const auto warned = [&](const data::Choices& choices, const data::Sink& sink) {
    sink.warn(
        "this is read as it was when the model was trained, which is no longer how crtr reads it; "
        "train anew to get today's reading");
    source(choices, sink);
  };
  const auto then = attempt([&] { return read_as_version(version, warned, options); });
  if (then && checksum(*then) == model.data_checksum) return *then;
  if (!today) throw Error(fault.value());
  return *today;
}

}  // namespace

int reader_version(const nlohmann::json& reading) {
  return reading.value("as_released", false) ? 0 : reading.value("rules", 1);
}

Dataset read_for_run(const data::Source& source, data::ReadOptions options) {
  // Arrays in memory come with marks that version 0 did not know.
  const int version = options.has_no_options ? 1 : options.earlier.value().rules;
  // The reading says what was left out, and a word that named nothing was no fault then.
  options.choices.ignore.clear();
  return read_as_version(version, source, std::move(options));
}

Dataset read_for_model(const data::Source& source, data::ReadOptions options,
                       const DataRequest& request) {
  const Model& model = *request.model;
  const DataChoices& choices = request.choices;
  // Under a commented header, columns were known by their numbers.
  options.choices.takes_commented_header = std::ranges::none_of(
      options.earlier.value().arrays,
      [](const std::string& name) { return parse_number<int>(name).has_value(); });
  const bool has_pipe = std::ranges::any_of(request.paths, data::is_pipe);
  if (model.data_checksum == 0 || !choices.assume.empty() || choices.fps > 0 ||
      (has_pipe && request.paths.size() > 1))
    return read_source(source, options);
  const bool has_no_choices = request.paths.size() == 1 && choices.keys.empty() &&
                              choices.ignore.empty() && choices.episode_columns.empty() &&
                              choices.time_column.empty() && choices.axes.empty();
  const int version = has_no_choices ? model.reading.rules : 1;
  if (!has_pipe) return read_either(version, source, options, model);
  // A pipe gives its one table only once.
  std::optional<Dataset> result;
  const auto take = [&](const data::Part& table) {
    const auto again = [&](const data::Choices& /*choices*/, const data::Sink& sink) {
      sink.take(table);
    };
    result = read_either(version, again, options, model);
  };
  try {
    source(options.choices, {.take = take});
  } catch (const Error& error) {
    throw Error(shown_name(error.what(), kLongestMessage));
  }
  return result.value();
}

}  // namespace crtr::migrate
