#include <nanobind/stl/pair.h>

#include "binding.h"
#include "catalog/registry.h"
#include "crtr/train.h"
#include "train/choices.h"
#include "train/learners/contrastive.h"
#include "train/timetable.h"

namespace crtr::python {
namespace {

/// `domain` is null for data.
Recipe choose(const Domain* domain, std::string_view family, const std::optional<std::string>& name,
              const std::optional<std::string>& learner, const std::vector<std::string>& settings,
              const std::optional<std::string>& teacher, bool for_cells, const RunOptions& run) {
  RecipeChoices choices{
      .name = name, .settings = settings, .for_cells = for_cells, .domain = domain};
  if (teacher) choices.teacher = parse_choice<Teacher>("teacher", *teacher);
  if (learner) choices.learner = parse_choice<Learner>("learner", *learner);
  return choose_recipe(family, choices, run);
}

void read_in_time(const Recipe& recipe, const RunOptions& run, std::string_view what,
                  nb::handle read) {
  Timetable(recipe, run).before_start(what, [&] {
    try {
      read();
    } catch (const nb::python_error&) {
      check_stop();  // A stop that passed through Python comes back as one of its errors.
      throw;
    }
  });
}

template <class TrainedOn>
Outcome train_on(const TrainedOn& subject, const Recipe& recipe, RunOptions options,
                 const std::vector<Instance>& instances,
                 const std::vector<std::pair<Problem, Plan>>& plans, nb::handle on_progress) {
  std::vector<Demonstration> given;
  given.reserve(plans.size());
  for (const auto& [problem, plan] : plans) given.push_back({problem, plan});
  options.instances = instances;
  options.demonstrations = given;
  options.on_progress = [&](const Progress& now) {
    const nb::gil_scoped_acquire held;
    try {
      on_progress(now.step, now.seconds, now.seconds_left, now.loss, now.accuracy, now.spearman,
                  now.solve_rate, now.mean_cost, now.progress_spearman, now.instances, now.solved);
    } catch (const nb::python_error& error) {
      if (!keep_interrupt(error)) throw;
    }
  };
  Outcome outcome;
  run_stoppably([&](const std::function<bool()>& should_stop) {
    options.should_stop = should_stop;
    outcome = train(subject, recipe, options);
  });
  return outcome;
}

/// Each slot's episode, step and later step, as training draws them.
nb::bytes draw_pairs(const nb::bytes& length_bytes, const Recipe& recipe, std::int64_t step) {
  const std::span lengths(static_cast<const std::int64_t*>(length_bytes.data()),
                          length_bytes.size() / sizeof(std::int64_t));
  std::vector<std::uint64_t> drawn;
  std::size_t episode = 0;
  for (int slot = 0; slot < recipe.batch; ++slot) {
    Rng rng(recipe.seed, Stream::batches, step, slot);
    if (slot % recipe.pairs_per_trajectory() == 0) episode = rng.below(lengths.size());
    const auto [now, later] = draw_pair(lengths[episode], recipe, rng);
    drawn.insert(drawn.end(), {episode, now, later});
  }
  return to_bytes(drawn);
}

}  // namespace

void bind_training(nb::module_& module) {
  nb::class_<Recipe>(module, "Recipe")
      .def(nb::init<>())
      .def("set", &Recipe::set)
      .def("check", &Recipe::check);
  nb::class_<RunOptions>(module, "RunOptions")
      .def("__init__",
           [](RunOptions* self, const std::filesystem::path& folder, bool resume, bool overwrite,
              int threads, std::string_view device) {
             new (self) RunOptions{folder, resume, overwrite, threads,
                                   parse_choice<Device>("device", device)};
           })
      .def_rw("samples_ahead", &RunOptions::samples_ahead)
      .def(
          "start_from", [](RunOptions& own, const Model& model) { own.start_from = &model; },
          nb::keep_alive<1, 2>())
      .def("label",
           [](RunOptions& own, std::vector<std::string> good, std::vector<std::string> bad) {
             own.labels = {std::move(good), std::move(bad)};
           })
      .def_rw("reading_seconds", &RunOptions::reading_seconds)
      .def_rw("set_up_is_extra", &RunOptions::set_up_is_extra)
      .def_rw("source", &RunOptions::source);
  nb::class_<Comparison>(module, "Comparison")
      .def_ro("instances", &Comparison::instances)
      .def_ro("seconds", &Comparison::seconds)
      .def_ro("solved", &Comparison::solved)
      .def_ro("solved_off", &Comparison::solved_off)
      .def_ro("cost", &Comparison::cost)
      .def_ro("cost_off", &Comparison::cost_off)
      .def_ro("time", &Comparison::time)
      .def_ro("time_off", &Comparison::time_off)
      .def_ro("helps", &Comparison::helps)
      .def_ro("verdict", &Comparison::verdict);
  nb::class_<Outcome>(module, "Outcome")
      .def_ro("model", &Outcome::model)
      .def_ro("warning", &Outcome::warning)
      .def_ro("comparison", &Outcome::comparison);
  module.def("choose_recipe", choose, nb::arg().none(), nb::arg(), nb::arg().none(),
             nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("domain_to_train",
             [](std::string_view spec, Recipe& recipe, const std::vector<Instance>& instances) {
               return domain_to_train(spec, recipe, instances);
             });
  module.def("read_in_time", read_in_time);
  module.def("file_of_rules", file_of_rules);
  module.def("train", train_on<Domain>);
  module.def("train", train_on<Dataset>);
  module.def("draw_pairs", draw_pairs);
}

}  // namespace crtr::python
