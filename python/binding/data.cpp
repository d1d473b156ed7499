#include <nlohmann/json.hpp>

#include "binding.h"
#include "crtr/progress.h"
#include "data/open.h"
#include "video/cameras.h"

namespace crtr::python {
namespace {

using Names = std::vector<std::string>;
using Path = std::filesystem::path;

template <class Open>
Dataset interruptibly(const Open& open) {
  std::optional<Dataset> data;
  run_interruptibly([&] { data = open(); });
  return std::move(data).value();
}

using Choices =
    std::tuple<Names, Names, Names, std::string, std::string, Names, double, Names, std::string>;

Dataset open_files(const std::vector<Path>& paths, const Choices& choices, const Model* model,
                   const Path& resumed_run, bool only_to_describe) {
  return interruptibly([&] {
    return open_data(
        {paths, std::make_from_tuple<DataChoices>(choices), model, resumed_run, only_to_describe});
  });
}

Dataset take_doubles(const nb::bytes& bytes, const std::vector<std::size_t>& starts,
                     const Model* model, const Path& resumed_run, bool stacked) {
  const std::span values(static_cast<const double*>(bytes.data()), bytes.size() / sizeof(double));
  return interruptibly([&] {
    return data_of(values, starts, {.model = model, .resumed_run = resumed_run}, stacked);
  });
}

nb::bytes steps_of(const Dataset& data, std::size_t episode) {
  const Observations steps = data.select({&episode, 1}).load().steps;
  return steps.layout.categorical() ? to_bytes(steps.cells) : to_bytes(steps.values);
}

/// Works on a copy, so that Python threads can share a model.
auto measure(const ProgressMeter& shared, const nb::bytes& steps, const Shape& shape) {
  Trajectories episode{observations_from(steps, shape)};
  episode.end_episode();
  EpisodeProgress judged;
  run_interruptibly([&] { judged = ProgressMeter(shared).measure(Dataset::view(episode), 0); });
  std::vector<std::tuple<std::size_t, std::size_t>> spans;
  spans.reserve(judged.idle_spans.size());
  for (const auto& [first, last] : judged.idle_spans) spans.emplace_back(first, last);
  return std::tuple(std::vector{to_bytes(judged.progress), to_bytes(judged.steps_left),
                                to_bytes(judged.unlike), to_bytes(judged.idle)},
                    spans, judged.success, judged.quality, judged.doubts, judged.moment,
                    judged.feature);
}

}  // namespace

void bind_data(nb::module_& module) {
  nb::class_<Dataset>(module, "Dataset")
      .def("__init__",
           [](Dataset* self, const nb::bytes& steps, const Shape& shape,
              std::vector<std::size_t> starts) {
             new (self) Dataset(Trajectories{observations_from(steps, shape), std::move(starts)});
           })
      .def_prop_ro("count", &Dataset::count)
      .def_prop_ro("shape",
                   [](const Dataset& data) {
                     return Shape{data.layout().rows, data.layout().cols, data.layout().categories};
                   })
      .def("describe",
           [](const Dataset& data) {
             return describe(data).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
           })
      .def("steps", steps_of);
  nb::class_<ProgressMeter>(module, "ProgressMeter")
      .def(nb::init<const Model&>())
      .def("measure", measure);
  nb::class_<ProgressMonitor>(module, "ProgressMonitor")
      .def(nb::init<const Model&, const std::string&>())
      .def("step",
           [](ProgressMonitor& monitor, const nb::bytes& features) {
             const auto [progress, steps_left, unlike] = monitor.step(from_bytes<float>(features));
             return std::tuple(progress, steps_left, unlike);
           })
      .def("reset", &ProgressMonitor::reset);
  module.def("has_videos", [](const std::vector<Path>& paths, const Choices& choices) {
    return video::has_videos({paths, std::make_from_tuple<DataChoices>(choices)});
  });
  module.def("open_dataset",
             [](const Path& path) { return interruptibly([&] { return open_dataset(path); }); });
  module.def("open_data", open_files, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("data_of", take_doubles, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace crtr::python
