#include "analysis/report.h"

#include <algorithm>

#include "commands.h"
#include "console.h"
#include "core/fail.h"
#include "crtr/recipe.h"
#include "text/strings.h"

namespace crtr::cli {
namespace {

/// The runs on one domain or data set.
struct Comparison {
  std::string identity;
  std::string title;
  std::vector<Assessment> runs;
  std::map<std::string, std::string> label_of_settings;
};

Recipe recipe_of(const Assessment& run) {
  return Recipe::parse(run.model.recipe, "the model's recipe");
}

/// Equal for runs on the same data, or the same domain and rules.
std::string identity_of(const Model& model) {
  return model.domain == kNoDomain ? std::to_string(model.data_checksum)
                                   : model.domain + '\n' + model.rules;
}

/// The domain, or the file that the run learnt from. A folder that does not say stands in for it.
std::string title_for(const Assessment& run, const std::string& folder,
                      const std::vector<Comparison>& earlier) {
  if (run.model.domain != kNoDomain && run.model.rules.empty()) return run.model.domain;
  const std::string name = run.source.empty()
                               ? std::filesystem::canonical(folder).filename()
                               : std::filesystem::path(trim(run.source, "/")).filename();
  const bool taken = std::ranges::find(earlier, name, &Comparison::title) != earlier.end();
  return taken ? fmt::format("{} ({})", name, folder) : name;
}

/// Runs that differ only in their seed share the name of the first one's folder.
std::string label_for(const Assessment& run, const std::string& folder, Comparison& comparison) {
  Recipe recipe = recipe_of(run);
  recipe.seed = 0;
  std::string& label = comparison.label_of_settings[recipe.to_toml()];
  if (!label.empty()) return label;
  const std::string name = std::filesystem::canonical(folder).filename();
  const bool taken =
      std::ranges::find(comparison.runs, name, &Assessment::label) != comparison.runs.end();
  return label = taken ? folder : name;
}

void run_trials(Comparison& comparison, const ReportOptions& options) {
  const Model& model = comparison.runs[0].model;
  // Where every instance is solved, a trial of how many are says nothing.
  if (model.domain == kNoDomain || model.architecture.input.of_moves) return;
  Trial trial{.name = "best-first"};
  trial.budget = options.budget.value_or(trial.budget);
  trial.count = options.count.value_or(trial.count);
  std::vector trials{trial};
  // Where a short run solves no real instance, the easier ones that it was validated on tell more.
  trial.parameters = recipe_of(comparison.runs[0]).validation_parameters;
  trial.name += ", " + trial.parameters;
  if (!trial.parameters.empty()) trials.push_back(trial);
  for (Assessment& run : comparison.runs) {
    note(fmt::format("Solving {} with {}", comparison.title, run.label));
    for (const Trial& each : trials) add_trial(run, each, options.threads);
  }
}

}  // namespace

int run_report(const ReportOptions& options) {
  std::vector<Comparison> comparisons;
  for (const std::string& folder : options.runs) {
    Assessment run = assess(folder);
    const std::string identity = identity_of(run.model);
    const auto found = std::ranges::find(comparisons, identity, &Comparison::identity);
    Comparison& comparison =
        found != comparisons.end()
            ? *found
            : comparisons.emplace_back(identity, title_for(run, folder, comparisons));
    run.label = label_for(run, folder, comparison);
    comparison.runs.push_back(std::move(run));
  }
  Page page{"crtr report",
            "Measured on generated instances or held-out episodes that no run trained on."};
  for (Comparison& comparison : comparisons) {
    run_trials(comparison, options);
    page.sections.push_back(report_on(comparison.title, comparison.runs));
  }
  write_page(page, options.out);
  say("Wrote " + options.out);
  return 0;
}

}  // namespace crtr::cli
