#include <nlohmann/json.hpp>

#include "binding.h"
#include "catalog/shipped_models.h"
#include "crtr/evaluate.h"
#include "crtr/progress.h"
#include "io/output_kinds.h"
#include "model/model_file.h"
#include "solve/data_evaluation.h"

namespace crtr::python {
namespace {

/// Works through `steps` in pieces, between which Ctrl-C is noticed.
nb::bytes in_pieces(const Observations& steps,
                    const std::function<void(std::size_t first, const Observations& piece,
                                             std::vector<float>& out)>& compute) {
  constexpr std::size_t kPiece = 1024;
  std::vector<float> out;
  Observations piece;
  for (std::size_t first = 0; first < steps.count(); first += kPiece) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    const nb::gil_scoped_release released;
    piece.reset(steps.layout);
    piece.append(steps, first, std::min(kPiece, steps.count() - first));
    compute(first, piece, out);
  }
  return to_bytes(out);
}

// Each call works on a copy, so that Python threads can share a model.
nb::bytes embed(const Estimator& shared, const nb::bytes& steps, const Shape& shape) {
  Estimator estimator(shared);
  return in_pieces(observations_from(steps, shape),
                   [&](std::size_t /*first*/, const Observations& piece, std::vector<float>& out) {
                     const std::span<const float> outputs = estimator.embed(piece);
                     out.insert(out.end(), outputs.begin(), outputs.end());
                   });
}

/// There is one goal, or one for each step.
nb::bytes distance(const Estimator& shared, const nb::bytes& steps, const nb::bytes& goal_bytes,
                   const Shape& shape) {
  Estimator estimator(shared);
  const Observations ends = observations_from(goal_bytes, shape);
  return in_pieces(observations_from(steps, shape),
                   [&](std::size_t first, const Observations& piece, std::vector<float>& out) {
                     const bool one_goal = ends.count() == 1;
                     std::vector<Goal> goals(one_goal ? 1 : piece.count());
                     for (std::size_t i = 0; i < goals.size(); ++i)
                       goals[i] = estimator.take_goal(ends, one_goal ? 0 : first + i);
                     std::vector<const Goal*> each(piece.count());
                     for (std::size_t i = 0; i < each.size(); ++i)
                       each[i] = &goals[one_goal ? 0 : i];
                     out.resize(first + each.size());
                     estimator.measure(piece, each, std::span(out).subspan(first));
                     for (std::size_t i = 0; i < each.size(); ++i)
                       out[first + i] -= each[i]->own_distance;
                   });
}

std::string evaluate(const Model& model, const Dataset& data, bool all_episodes) {
  std::string figures;
  run_interruptibly(
      [&] { figures = evaluate_on_data(model, data, all_episodes, {}, Peers::alone()).dump(); });
  return figures;
}

}  // namespace

void bind_models(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> released;
  nb::class_<Model>(module, "Model")
      .def("describe",
           [](const Model& model) {
             auto description = describe(model);
             description["teacher"] = teacher_of(model);
             return description.dump();
           })
      .def(
          "save",
          [](const Model& model, const std::filesystem::path& path) {
            check_same_kind(path, OutputKind::model);
            save_model(model, path);
          },
          released)
      .def("evaluate", evaluate);
  nb::class_<Estimator>(module, "Estimator")
      .def(nb::init<const Model&>())
      .def("embed", embed)
      .def("distance", distance);
  module.def("model_of_none",
             [](std::string_view domain) { return *find_model(domain, std::string(kNoLearner)); });
  module.def("meter_for_task", [](const Model& model, const std::string& task) {
    return ProgressMeter(model, task);
  });
  module.def("shipped_model_path", shipped_model_path);
  module.def("load_model", open_model, released);
}

}  // namespace crtr::python
