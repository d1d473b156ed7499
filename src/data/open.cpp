#include "data/open.h"

#include <fmt/ranges.h>

#include "core/run_files.h"
#include "crtr/evaluate.h"
#include "data/decide/collector.h"
#include "data/formats/files.h"
#include "data/reading_file.h"
#include "model/model_file.h"
#include "text/input_file.h"
#include "text/strings.h"

namespace crtr {
namespace {

using data::Wishes;
using Source = std::function<void(const data::Sink&)>;

/// One pass over the parts can feed several of these, which a pipe needs.
struct Attempt {
  Attempt(Wishes given, const std::function<void(std::size_t)>& tick)
      : wishes(std::move(given)), collector(wishes, notes, tick) {}

  /// Keeps a fault for later, and from then on does nothing.
  void run(const std::function<void()>& work) {
    try {
      if (!fault) work();
    } catch (const Error&) {
      fault = std::current_exception();
    }
  }

  Dataset finish() {
    if (fault) std::rethrow_exception(fault);
    return conclude(std::move(collector).finish(), wishes, notes);
  }

  Wishes wishes;
  data::Notes notes;
  data::Collector collector;
  std::exception_ptr fault;
};

Wishes wishes_of(const DataRequest& request, const std::optional<Reading>& resumed) {
  Wishes wishes{request.choices, resumed};
  if (resumed || request.model == nullptr) return wishes;
  const Model& model = *request.model;
  wishes.earlier = model.reading;
  wishes.earlier->as_released = false;
  if (model.reading.arrays.empty()) wishes.earlier->arrays = model.features;
  wishes.width = model.architecture.input.size();
  wishes.earlier_named =
      model.features.size() == wishes.earlier->arrays.size() && !model.features.empty();
  return wishes;
}

/// A model of release 0.1 must find the episodes that it held out, if this is the file it knows.
bool may_need_released_rules(const DataRequest& request, const std::optional<Reading>& resumed) {
  const DataChoices& choices = request.choices;
  const bool overruled = !choices.keys.empty() || !choices.ignore.empty() ||
                         !choices.episode_columns.empty() || !choices.time_column.empty() ||
                         !choices.axes.empty();
  const Model* model = request.model;
  return !resumed && !overruled && request.paths.size() == 1 && model != nullptr &&
         model->data_checksum != 0 && (model->reading.arrays.empty() || model->reading.as_released);
}

Dataset read_source(const Source& source, const DataRequest& request, const Wishes& wishes,
                    bool also_as_released) {
  const auto tick = [&, since_poll = std::size_t{0}](std::size_t bytes) mutable {
    since_poll += bytes;
    if (since_poll < limits::kMegabyte || !request.poll) return;
    since_poll = 0;
    request.poll();
  };
  Attempt today(wishes, tick);
  std::optional<Attempt> released;
  if (also_as_released) released.emplace(wishes, tick).wishes.earlier.value().as_released = true;
  source({.take =
              [&](const data::Part& part) {
                if (released) released->run([&] { released->collector.take(part); });
                today.run([&] { data::in_file(part.file, [&] { today.collector.take(part); }); });
                if (today.fault && (!released || released->fault))
                  std::rethrow_exception(today.fault);
              },
          .warn = [&](const std::string& text) { today.notes.warn(text); },
          .leave_out = [&](const std::string& name,
                           const std::string& reason) { today.notes.leave_out(name, reason); },
          .tick = tick});
  std::optional<Dataset> data;
  if (released) released->run([&] { data = released->finish(); });
  if (data && checksum(*data) == request.model->data_checksum) return *data;
  data::in_file(request.paths.size() == 1 ? request.paths[0].string() : "the data",
                [&] { data = today.finish(); });
  return data.value();
}

Source files_of(const DataRequest& request) {
  if (request.paths.empty()) fail("there is no path to read");
  return [&](const data::Sink& sink) { data::read_paths(request.paths, request.choices, sink); };
}

}  // namespace

std::optional<Reading> reading_of_run(const std::filesystem::path& folder) {
  if (folder.empty() || !std::filesystem::exists(folder / kCheckpointFile)) return std::nullopt;
  const std::filesystem::path file = folder / kReadingFile;
  if (!std::filesystem::exists(file)) return Reading{.as_released = true};
  const std::string text = read_bytes(file, limits::kModelHeader);
  return within(file.string(), [&] { return parse_reading(text); });
}

Dataset open_data(const DataRequest& request, const std::optional<Reading>& resumed) {
  return read_source(files_of(request), request, wishes_of(request, resumed),
                     may_need_released_rules(request, resumed));
}

Dataset open_data(const DataRequest& request) {
  return open_data(request, reading_of_run(request.resumed_run));
}

Dataset data_of(std::span<const double> values, std::span<const std::size_t> starts,
                const DataRequest& request) {
  const auto numbers_of = []<class Number>(std::span<const Number> all) {
    return [all] {
      return [left = all](std::span<double> out) mutable {
        std::ranges::copy(left.first(out.size()), out.begin());
        left = left.subspan(out.size());
      };
    };
  };
  std::vector<std::size_t> ends(starts.back());
  for (const std::size_t start : starts.subspan(1)) ends.at(start - 1) = 1;
  const data::Part part{.file = "the data",
                        .format = "arrays",
                        .members = {{.name = "observations",
                                     .shape = {ends.size(), values.size() / ends.size()},
                                     .numbers = numbers_of(values)},
                                    {.name = "terminals",
                                     .shape = {ends.size()},
                                     .numbers = numbers_of(std::span<const std::size_t>(ends))}}};
  Wishes wishes = wishes_of({.model = request.model}, reading_of_run(request.resumed_run));
  if (wishes.earlier)
    wishes.earlier = {.left_out = wishes.earlier->left_out, .origin = wishes.earlier->origin};
  wishes.takes_clocks = true;
  return read_source([&](const data::Sink& sink) { sink.take(part); }, {}, wishes, false);
}

std::optional<Dataset> reopen_with_columns(const Provenance& table,
                                           const std::vector<std::string>& names) {
  std::set<std::string> known;
  for (const std::string& name : table.reading.arrays) known.insert(lowercase(name));
  for (const Decision::Remark& remark : table.decision.left_out)
    known.insert(lowercase(remark.name));
  if (table.files.size() != 1 ||
      !std::ranges::all_of(names, [&](const std::string& name) { return known.contains(name); }))
    return std::nullopt;
  const Reading& reading = table.reading;
  const DataRequest request{
      {table.files[0]}, {names, {}, reading.episode_columns, reading.time_column, reading.axes}};
  return read_source(files_of(request), request, {.choices = request.choices, .centres = false},
                     false);
}

Dataset open_dataset(const std::filesystem::path& path, const Notify& notify,
                     const std::function<void()>& poll) {
  const DataRequest request{.paths = {path}, .poll = poll};
  Dataset data =
      read_source(files_of(request), request, {.takes_clocks = true, .centres = false}, false);
  const Decision& decision = data.provenance()->decision;
  std::vector<std::string_view> left_out;
  left_out.reserve(decision.left_out.size());
  for (const Decision::Remark& remark : decision.left_out) left_out.push_back(remark.name);
  if (notify && !left_out.empty())
    notify(fmt::format("{}: not features: {}", path.string(), fmt::join(left_out, ", ")));
  for (const std::string& warning : decision.warnings) {
    if (notify) notify("warning: " + warning);
  }
  return data;
}

Trajectories read_trajectories(const std::filesystem::path& path, const Notify& notify) {
  return open_dataset(path, notify).load();
}

}  // namespace crtr
