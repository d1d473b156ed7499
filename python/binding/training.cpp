#include "binding.h"
#include "crtr/train.h"
#include "train/sampler.h"

namespace crtr::python {
namespace {

Recipe load_recipe(std::string_view domain, std::string_view name,
                   const std::optional<std::string>& learner) {
  return Recipe::load(
      domain, name,
      learner ? std::optional(parse_choice<Learner>("learner", *learner)) : std::nullopt);
}

template <class Subject>
Model train_on(const Subject& subject, const Recipe& recipe, const std::filesystem::path& folder,
               bool resume, bool overwrite, int threads, std::string_view device,
               nb::handle on_progress) {
  Model model;
  run_interruptibly([&](const std::atomic<bool>& stop) {
    const auto report = [&](const Progress& now) {
      const nb::gil_scoped_acquire held;
      on_progress(now.step, now.seconds, now.seconds_left, now.loss, now.accuracy, now.spearman,
                  now.solve_rate);
    };
    model = train(subject, recipe,
                  {folder, resume, overwrite, threads, parse_choice<Device>("device", device),
                   report, [&] { return stop.load(); }})
                .model;
  });
  return model;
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
      .def("check", &Recipe::check)
      .def_rw("domain_parameters", &Recipe::domain_parameters);
  module.def("load_recipe", load_recipe, nb::arg("domain"), nb::arg("name"),
             nb::arg("learner").none());
  module.def("train", train_on<Domain>);
  module.def("train", train_on<Dataset>);
  module.def("draw_pairs", draw_pairs);
}

}  // namespace crtr::python
