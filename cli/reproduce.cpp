#include <fmt/format.h>

#include "cluster.h"
#include "console.h"
#include "data_inputs.h"
#include "experiments/reproduction.h"
#include "training_display.h"

namespace crtr::cli {
namespace {

void list_experiments() {
  for (const std::string_view name : Experiment::built_in())
    say(fmt::format("{:<16}{}", name, Experiment::load(std::string(name)).title));
}

}  // namespace

int run_reproduce(const ReproduceOptions& options) {
  if (options.experiment.empty()) {
    if (cluster().leads()) list_experiments();
    return 0;
  }
  const Experiment experiment = Experiment::load(options.experiment);
  ReproductionOptions how{
      .out = options.out,
      .recipe = {.name = options.recipe,
                 .settings = options.settings,
                 .minutes = options.minutes,
                 .steps = options.steps},
      .seeds = options.seeds,
      .data = options.data.paths,
      .only = options.only,
      .budget = options.budget,
      .count = options.count,
      .device = parse_choice<Device>("device", options.device),
      .threads = own_threads(options.threads),
      .notify = note,
      .read_data =
          [&](const std::string& path) { return read_data({{path}, options.data.choices}); },
      .watch = watch_training};
  if (!options.recipe) how.recipe.name = default_recipe(experiment, how);
  if (cluster().count() > 1) {
    take_share_of_runs(experiment, how, cluster());
    cluster().wait_for_all();
  }
  if (!cluster().leads()) return 0;
  const std::filesystem::path path = how.out / (experiment.name + ".html");
  write_page(reproduce(experiment, how), path);
  say("Wrote " + path.string());
  return 0;
}

}  // namespace crtr::cli
