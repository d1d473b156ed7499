#include "crtr/train.h"

#include "catalog/registry.h"
#include "cluster.h"
#include "console.h"
#include "core/fail.h"
#include "core/run_files.h"
#include "data_inputs.h"
#include "inputs.h"
#include "io/packing.h"
#include "text/strings.h"
#include "train/choices.h"
#include "train/timetable.h"
#include "training_display.h"
#include "video/cameras.h"

namespace crtr::cli {
namespace {

/// The leader reads them, so that the other ranks need not see the files.
TrainingInstances instances_for(const TrainOptions& options) {
  if (options.instances.empty()) return {};
  const std::string own =
      cluster().leads() ? packed(gather_instances(*make_domain(options.domain), options.instances))
                        : "";
  return unpacked<TrainingInstances>(cluster().gather(own)[0]);
}

void mention_best(const std::filesystem::path& path, const Model& last, bool by_cost) {
  if (!std::filesystem::exists(path)) return;
  const Model best = load_model(path);
  if (by_cost && best.validation_score > last.validation_score)
    note(fmt::format("Validation was best at step {}; that model is {}.", best.steps,
                     path.string()));
  constexpr double kLeastShown = 0.001;
  if (by_cost || best.validation_score < last.validation_score + kLeastShown) return;
  note(fmt::format("Validation was best at step {} ({:.3f} against {:.3f}); that model is {}.",
                   best.steps, best.validation_score, last.validation_score, path.string()));
}

}  // namespace

int run_train(const TrainOptions& options) {
  if (options.domain.empty() && !options.data.given()) fail("name a domain, or give --data");
  const Stopwatch clock;
  RunOptions run{
      .folder = options.out,
      .resume = options.resume,
      .overwrite = options.overwrite,
      .threads = own_threads(options.threads),
      .device = parse_choice<Device>("device", options.device),
      .peers = &cluster(),
      .source = options.data.given() ? source_of(options.data) : file_of_rules(options.domain),
      .labels = {options.good, options.bad}};
  RecipeChoices choices{.name = options.recipe,
                        .settings = options.settings,
                        .seed = options.seed,
                        .minutes = options.minutes,
                        .steps = options.steps};
  if (options.learner) choices.learner = parse_choice<Learner>("learner", *options.learner);
  if (!options.instances.empty()) choices.teacher = Teacher::self;
  if (options.teacher) choices.teacher = parse_choice<Teacher>("teacher", *options.teacher);
  const std::optional<Model> start =
      options.from ? std::optional(open_model(*options.from)) : std::nullopt;
  run.start_from = start ? &*start : nullptr;
  run.set_up_is_extra = !choices.gives_minutes() ||
                        (options.data.given() && video::has_videos(request_for(options.data)));
  const auto read = [&](const Recipe& recipe, std::string_view what, const auto& work) {
    run.reading_seconds = clock.seconds();
    Timetable(recipe, run).before_start(what, work);
    run.reading_seconds = clock.seconds();
  };
  Outcome outcome;
  bool optimises = false;
  if (!options.data.given()) {
    const auto named = make_domain(options.domain);
    choices.domain = named.get();
    Recipe recipe = choose_recipe(named->name(), choices, run);
    TrainingInstances given;
    std::shared_ptr<const Domain> domain;
    read(recipe, "reading the instances", [&] {
      given = instances_for(options);
      domain = domain_to_train(options.domain, recipe, given.instances);
    });
    optimises = domain->optimises() || recipe.search == Algorithm::stages;
    run.instances = given.instances;
    run.demonstrations = given.plans;
    outcome = watch_training(
        run, [&](const RunOptions& watched) { return train(*domain, recipe, watched); });
  } else {
    std::optional<Dataset> data;
    read(choose_recipe(kNoDomain, choices, run), "reading the data", [&] {
      data =
          read_data(options.data, run.start_from, options.resume ? options.out : "", run.threads);
    });
    choices.for_cells = data->layout().categorical();
    const Recipe recipe = choose_recipe(kNoDomain, choices, run);
    outcome = watch_training(
        run, [&](const RunOptions& watched) { return train(*data, recipe, watched); });
  }
  if (!cluster().leads()) return 0;
  say(fmt::format("Wrote {} after {} in {:.0f} s.", (run.folder / kModelFile).string(),
                  counted(outcome.model.steps, "step"), outcome.progress.seconds));
  if (const Progress& last = outcome.progress; last.instances > 0)
    say(fmt::format("Solved {} of {}; the best plans are in {}.", last.solved,
                    counted(last.instances, "instance"), (run.folder / kPlansFile).string()));
  if (outcome.scored) mention_best(run.folder / kBestModelFile, outcome.model, optimises);
  if (outcome.comparison) say(outcome.comparison->verdict);
  return 0;
}

}  // namespace crtr::cli
