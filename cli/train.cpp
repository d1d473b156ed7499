#include "crtr/train.h"

#include "cluster.h"
#include "console.h"
#include "core/fail.h"
#include "core/run_files.h"
#include "inputs.h"
#include "training_display.h"

namespace crtr::cli {
namespace {

/// A run that resumes keeps its own settings, so that `--resume` needs no other option again.
Recipe choose_recipe(const TrainOptions& options) {
  std::optional<Learner> learner;
  if (options.learner) learner = parse_choice<Learner>("learner", *options.learner);
  const std::filesystem::path folder(options.out);
  const bool resumes = options.resume && std::filesystem::exists(folder / kCheckpointFile) &&
                       std::filesystem::exists(folder / kConfigFile);
  const std::string name =
      options.recipe.value_or(resumes ? (folder / kConfigFile).string() : "fast");
  const std::string subject =
      options.data.empty() ? make_domain(options.domain)->name() : std::string(kNoDomain);
  Recipe recipe = Recipe::load(subject, name, learner);
  for (const std::string& assignment : options.settings) recipe.set(assignment);
  recipe.seed = options.seed.value_or(recipe.seed);
  set_duration(recipe, options.minutes, options.steps);
  recipe.check();
  return recipe;
}

void mention_best(const std::filesystem::path& path, const Model& last) {
  if (!std::filesystem::exists(path)) return;
  const Model best = load_model(path);
  if (best.validation_score <= last.validation_score) return;
  note(fmt::format("Validation was best at step {} ({:.3f} against {:.3f}); that model is {}.",
                   best.steps, best.validation_score, last.validation_score, path.string()));
}

}  // namespace

int run_train(const TrainOptions& options) {
  if (options.domain.empty() && options.data.empty()) fail("name a domain, or give --data");
  Recipe recipe = choose_recipe(options);
  const RunOptions run{.folder = options.out,
                       .resume = options.resume,
                       .overwrite = options.overwrite,
                       .threads = own_threads(options.threads),
                       .device = parse_choice<Device>("device", options.device),
                       .peers = &cluster()};
  Outcome outcome;
  if (options.data.empty()) {
    const auto domain = make_domain(options.domain, recipe.domain_parameters);
    const std::string spec = domain->spec();
    recipe.domain_parameters = spec.substr(spec.find(':') + 1);
    outcome = watch_training(
        run, [&](const RunOptions& watched) { return train(*domain, recipe, watched); });
  } else {
    const Dataset data = read_data(options.data);
    outcome = watch_training(
        run, [&](const RunOptions& watched) { return train(data, recipe, watched); });
  }
  if (!cluster().leads()) return 0;
  say(fmt::format("Wrote {} after {} steps in {:.0f} s.", (run.folder / kModelFile).string(),
                  outcome.model.steps, outcome.model.train_seconds));
  mention_best(run.folder / kBestModelFile, outcome.model);
  return 0;
}

}  // namespace crtr::cli
