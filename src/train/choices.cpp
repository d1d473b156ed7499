#include "train/choices.h"

#include <algorithm>

#include "core/fail.h"
#include "core/run_files.h"
#include "text/strings.h"
#include "train/run_folder.h"

namespace crtr {
namespace {

/// The learner decides which of a recipe's tables applies, however it is named.
std::optional<Learner> learner_in(const RecipeChoices& choices) {
  std::optional<Learner> learner = choices.learner;
  for (const std::string& assignment : choices.settings) {
    if (trim(std::string_view(assignment).substr(0, assignment.find('='))) != "learner") continue;
    Recipe scratch;
    scratch.set(assignment);
    learner = scratch.learner;
  }
  return learner;
}

void take_network(const Model& model, Recipe& recipe) {
  const Architecture& network = model.architecture;
  const Recipe own = Recipe::parse(model.recipe, "the model's recipe");
  if (domain_name(model.domain).size() < model.domain.size())
    recipe.domain_parameters = model.domain.substr(model.domain.find(':') + 1);
  recipe.encoder = network.encoder;
  recipe.width = network.width;
  recipe.depth = network.depth;
  recipe.outputs = network.gives_embedding() ? network.outputs : recipe.outputs;
  recipe.bins = network.planes() > 1 ? network.outputs : recipe.bins;
  recipe.one_hot = network.one_hot;
  recipe.gated = network.gated;
  recipe.pair_width = own.pair_width;
  recipe.radius = own.radius;
  recipe.pooled_depth = own.pooled_depth;
  recipe.symmetric = own.symmetric;
  recipe.distance = network.distance;
  if (network.input.of_moves) {
    recipe.compares = network.compares;
    recipe.weight = model.search.weight;
    recipe.retention = model.search.retention;
  }
  recipe.normalize = network.normalize;
  recipe.corrects = model.corrects;
}

const char* usual_recipe(std::string_view family, const RecipeChoices& choices,
                         const RunOptions& run) {
  if (choices.domain != nullptr && choices.domain->has_features()) return "moves";
  if (choices.teacher == Teacher::self) return "self";
  if (family == kNoDomain) return choices.for_cells ? "fast" : "progress";
  const bool has_learner = learner_in(choices).value_or(Learner::crtr) != Learner::crtr;
  const bool needs_rules =
      run.start_from != nullptr
          ? run.start_from->search.algorithm == Algorithm::stages
          : choices.domain != nullptr && choices.domain->is_beyond_walks() && !has_learner;
  return choices.teacher.value_or(needs_rules ? Teacher::rules : Teacher::domain) == Teacher::rules
             ? "rules"
             : "fast";
}

Recipe own_recipe(std::string_view family, const RecipeChoices& choices, const RunOptions& run) {
  const std::string stored = run.folder / kConfigFile;
  const bool resumes = goes_on_from_folder(run) && std::filesystem::exists(stored);
  const std::string name =
      choices.name.value_or(resumes ? stored : usual_recipe(family, choices, run));
  std::optional<Learner> learner = learner_in(choices);
  const Model* const start = resumes && !choices.name ? nullptr : run.start_from;
  if (start != nullptr && !learner && start->learner != name_of(Learner::random))
    learner = parse_choice<Learner>("learner", start->learner);
  if (choices.teacher == Teacher::rules &&
      (choices.domain == nullptr || !choices.domain->permutations({})))
    fail("the teacher rules needs a puzzle whose moves are permutations");
  Recipe recipe = Recipe::load(family, name, learner);
  if (start != nullptr) take_network(*start, recipe);
  recipe.teacher = choices.teacher.value_or(recipe.teacher);
  // A built-in recipe's parameters may have improved since the run began.
  if (resumes && !std::filesystem::exists(name))
    recipe.domain_parameters = Recipe::load(family, stored).domain_parameters;
  for (const std::string& assignment : choices.settings) recipe.set(assignment);
  recipe.seed = choices.seed.value_or(recipe.seed);
  recipe.minutes = choices.minutes.value_or(recipe.minutes);
  recipe.steps = choices.steps.value_or(choices.minutes ? 0 : recipe.steps);
  recipe.check();
  return recipe;
}

}  // namespace

bool RecipeChoices::gives_minutes() const {
  return minutes || std::ranges::any_of(settings, [](std::string_view assignment) {
           return trim(assignment.substr(0, assignment.find('='))) == "minutes";
         });
}

Recipe choose_recipe(std::string_view family, const RecipeChoices& choices, const RunOptions& run) {
  if (!run.resume || run.peers->count() == 1) return own_recipe(family, choices, run);
  // The others may not see the folder.
  const std::string own = run.peers->leads() ? own_recipe(family, choices, run).to_toml() : "";
  return Recipe::parse(run.peers->gather(own)[0], "rank 0's settings");
}

std::shared_ptr<const Domain> domain_to_train(std::string_view spec, Recipe& recipe,
                                              std::span<const Instance> instances) {
  if (recipe.teacher == Teacher::rules) recipe.domain_parameters += ",plans=rules";
  auto domain = make_domain(spec, recipe.domain_parameters);
  const auto example = std::ranges::find(instances, "", &Instance::error);
  if (example != instances.end() && !domain->padding() && !domain->has_features() &&
      domain->rules().empty()) {
    const std::string fitted = domain->spec_for(example->problem);
    if (fitted != domain->spec())
      domain = make_domain(spec, recipe.domain_parameters + fitted.substr(domain->name().size()));
  }
  const std::string whole = domain->spec();
  recipe.domain_parameters = whole.substr(std::min(domain_name(whole).size() + 1, whole.size()));
  return domain;
}

std::string file_name(const std::filesystem::path& path) {
  return (path.has_filename() ? path : path.parent_path()).filename();
}

}  // namespace crtr
