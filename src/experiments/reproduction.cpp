#include "experiments/reproduction.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/hamming.h"
#include "core/fail.h"
#include "core/run_files.h"
#include "crtr/evaluate.h"
#include "io/atomic_file.h"
#include "io/checksum.h"
#include "migrate/runs.h"
#include "text/strings.h"

namespace crtr {
namespace {

bool applies(const std::vector<std::string>& domains, std::string_view spec) {
  return domains.empty() || std::ranges::find(domains, domain_name(spec)) != domains.end();
}

/// One domain or data file of an experiment, with every run that it needs.
struct Study {
  std::string spec;
  std::string data_file;
  std::vector<std::pair<std::string, Recipe>> runs;
};

/// What a study's runs learn from.
/// The settings that are not at their defaults, in order of name, so that new ones change nothing.
std::string changes_in(const Recipe& recipe) {
  const std::string own = recipe.to_toml();
  const std::string defaults = Recipe{}.to_toml();
  std::vector<std::string_view> lines = split(own, "\n");
  for (const std::string_view line : split(defaults, "\n")) std::erase(lines, line);
  std::ranges::sort(lines);
  return fmt::to_string(fmt::join(lines, "\n"));
}

struct Source {
  Source(const Study& study, const ReproductionOptions& options) : identity(study.spec) {
    if (study.spec != kNoDomain) return;
    data = options.read_data(study.data_file);
    identity = fmt::format("data:{}", checksum(*data));
  }

  std::optional<Dataset> data;
  std::string identity;
};

class Reproduction {
 public:
  Reproduction(const Experiment& experiment, const ReproductionOptions& options)
      : experiment_(experiment), options_(options) {}

  Page report() const {
    Page page{experiment_.title.empty() ? experiment_.name : experiment_.title, experiment_.note};
    for (const Study& study : plan()) page.sections.push_back(carry_out(study));
    return page;
  }

  void take_share(const Peers& peers) const {
    std::set<std::string> seen;  // Two variants may come to the same run.
    for (const Study& study : plan()) {
      const Source source(study, options_);
      for (const auto& [label, recipe] : study.runs) {
        const bool mine = std::ssize(seen) % peers.count() == peers.rank();
        if (!seen.insert(source.identity + recipe.to_toml()).second || !mine) continue;
        options_.notify(
            fmt::format("rank {}: {}, {}, seed {}", peers.rank(), study.spec, label, recipe.seed));
        train_and_assess(study, source, recipe);
      }
    }
  }

  /// Of the domains. Data files are learnt from alike in both default recipes.
  bool has_begun_a_run() const {
    for (const Study& study : plan()) {
      for (const auto& [label, recipe] : study.runs) {
        if (study.spec != kNoDomain &&
            std::filesystem::exists(
                folder_of(make_domain(study.spec, recipe.domain_parameters)->spec(), recipe)))
          return true;
      }
    }
    return false;
  }

 private:
  /// Checks every setting before any time is spent on training.
  std::vector<Study> plan() const {
    std::vector<std::string_view> names;
    std::vector<Study> studies;
    for (const std::string& spec : experiment_.domains) {
      names.push_back(domain_name(spec));
      if (!applies(options_.only, spec)) continue;
      if (spec != kNoDomain) {
        studies.push_back({spec});
        for (const Trial& trial : trials_for(spec)) make_domain(spec + ":" + trial.parameters);
        make_domain(spec);
        continue;
      }
      if (options_.data.empty())
        fail("{} needs trajectories: add --data FILE, once for each task", experiment_.name);
      for (const std::string& file : options_.data) studies.push_back({spec, file});
    }
    for (const std::string& name : options_.only)
      find_choice("domain of this experiment", name, names);
    for (Study& study : studies) {
      for (const Experiment::Variant& variant : experiment_.variants) {
        for (int seed = 0; seed < options_.seeds && applies(variant.domains, study.spec); ++seed) {
          study.runs.emplace_back(variant.label,
                                  within(experiment_.name + ", " + variant.label,
                                         [&] { return recipe_for(study, variant, seed); }));
        }
      }
    }
    return studies;
  }

  Recipe recipe_for(const Study& study, const Experiment::Variant& variant, int seed) const {
    RecipeChoices choices = options_.recipe;
    choices.learner = parse_choice<Learner>("learner", variant.learner);
    choices.settings.insert(choices.settings.begin(), variant.settings.begin(),
                            variant.settings.end());
    Recipe recipe = choose_recipe(domain_name(study.spec), choices);
    recipe.seed += seed;
    return recipe;
  }

  std::vector<Trial> trials_for(std::string_view spec) const {
    std::vector<Trial> trials;
    for (auto [trial, domains] : experiment_.trials) {
      trial.count = options_.count.value_or(trial.count);
      trial.budget = options_.budget.value_or(trial.budget);
      if (spec != kNoDomain && applies(domains, spec)) trials.push_back(trial);
    }
    return trials;
  }

  /// The folder is named after the settings, so experiments share the runs that they have in
  /// common.
  std::filesystem::path folder_of(std::string_view identity, const Recipe& recipe) const {
    const auto named_after = [&](const std::string& settings) {
      return options_.out / "runs" /
             fmt::format("{}-{}-{:08x}", domain_name(identity), name_of(recipe.learner),
                         crc32c(settings, crc32c(identity)));
    };
    std::filesystem::path folder = named_after(changes_in(recipe));
    std::error_code absent;
    std::filesystem::rename(named_after(migrate::text_for_folder_name(recipe)), folder, absent);
    return folder;
  }

  template <class TrainedOn>
  std::filesystem::path train_once(const TrainedOn& subject, std::string_view identity,
                                   const Recipe& recipe) const {
    const RunOptions run{.folder = folder_of(identity, recipe),
                         .resume = true,
                         .threads = options_.threads,
                         .device = options_.device};
    if (std::filesystem::exists(run.folder / kFinishedFile)) {
      options_.notify("finished earlier, in " + run.folder.string());
    } else {
      options_.watch(run,
                     [&](const RunOptions& watched) { return train(subject, recipe, watched); });
      write_atomically(run.folder / kFinishedFile, "");
    }
    return run.folder;
  }

  Assessment train_and_assess(const Study& study, const Source& source,
                              const Recipe& recipe) const {
    if (source.data) return assess(train_once(*source.data, source.identity, recipe));
    const auto domain = make_domain(study.spec, recipe.domain_parameters);
    const std::filesystem::path folder = train_once(*domain, domain->spec(), recipe);
    Assessment run = assess(folder);
    for (const Trial& trial : trials_for(study.spec))
      add_trial(run, trial, options_.threads, folder);
    return run;
  }

  Section carry_out(const Study& study) const {
    const bool from_file = study.spec == kNoDomain;
    const Source source(study, options_);
    const std::string title =
        from_file ? std::filesystem::canonical(study.data_file).filename().string() : study.spec;
    std::vector<Assessment> runs;
    for (const auto& [label, recipe] : study.runs) {
      options_.notify(fmt::format("{}: {}, seed {} ({} of {})", title, label, recipe.seed,
                                  runs.size() + 1, study.runs.size()));
      runs.push_back(train_and_assess(study, source, recipe));
      runs.back().label = label;
    }
    const std::string lower = lowercase(title);
    const auto words = split(lower, ":-_. ");
    std::vector<Published> published = experiment_.published;
    std::erase_if(published, [&](const Published& figure) {
      return std::ranges::count(words, figure.subject) == 0;
    });
    Section section = runs.empty() ? Section{title} : report_on(title, runs, published);
    if (experiment_.hamming_batch > 0 && !from_file) {
      section.charts.push_back(hamming_accuracy(*make_domain(study.spec),
                                                options_.count.value_or(experiment_.hamming_batch),
                                                Recipe{}.discount));
    }
    return section;
  }

  const Experiment& experiment_;
  const ReproductionOptions& options_;
};

}  // namespace

std::string default_recipe(const Experiment& experiment, ReproductionOptions options) {
  options.recipe.name = "small";
  bool begun = false;
  try {
    begun = Reproduction(experiment, options).has_begun_a_run();
  } catch (const Error&) {
    return "compact";  // No run was made with settings that this recipe refuses.
  }
  if (begun)
    options.notify(
        "going on with the recipe small, which the runs in this folder have; --recipe compact is "
        "newer");
  return begun ? "small" : "compact";
}

void take_share_of_runs(const Experiment& experiment, const ReproductionOptions& options,
                        const Peers& peers) {
  Reproduction(experiment, options).take_share(peers);
}

Page reproduce(const Experiment& experiment, const ReproductionOptions& options) {
  return Reproduction(experiment, options).report();
}

}  // namespace crtr
