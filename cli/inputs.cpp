#include "inputs.h"

#include <unistd.h>

#include <algorithm>

#include "console.h"
#include "core/fail.h"
#include "core/run_files.h"
#include "crtr/data.h"
#include "crtr/estimator.h"
#include "crtr/train.h"

namespace crtr::cli {
namespace {

constexpr std::int64_t kWideSearchBudget = 1'000'000;
constexpr std::int64_t kLargestBudget = 4'000'000'000;

Model shipped_model(const Domain& domain, const Problem& example) {
  if (const auto path = shipped_model_path(domain.name())) return load_model(*path);
  fail(
      "no model is shipped for {}; make one with: crtr train {} --out DIR, and then add --model "
      "DIR",
      domain.name(), domain.spec_for(example));
}

Model choose_model(const Domain& domain, const Problem& example, const SolverOptions& options) {
  if (options.model.empty()) return shipped_model(domain, example);
  if (options.model != "random") return open_model(options.model);
  Recipe recipe = Recipe::load(domain.name(), "fast", Learner::random);
  recipe.seed = static_cast<std::int64_t>(options.seed);
  // A board that can be padded fits any convolutional network, and might be too odd to generate.
  return untrained_model(*make_domain(domain.padding() ? domain.spec() : domain.spec_for(example)),
                         recipe);
}

}  // namespace

std::vector<Instance> read_instances(const Domain& domain, const InstanceOptions& options) {
  if (!options.text && options.file.empty() && isatty(STDIN_FILENO) != 0) {
    fail("name a file of instances, - for standard input, or give --instance");
  }
  const Text text = options.text ? Text::decode("--instance", *options.text)
                                 : Text::read(options.file.empty() ? "-" : options.file);
  std::vector<Instance> instances = domain.parse(text);
  if (instances.empty())
    fail("{}", text.at(0, fmt::format("there is no {} instance here", domain.name())));
  if (options.limit && *options.limit < std::ssize(instances)) instances.resize(*options.limit);
  return instances;
}

Trajectories read_data(const std::string& path, const std::vector<std::string>& features) {
  Trajectories data = read_trajectories(path, note);
  within(path + " lacks a column that the model reads", [&] { data.arrange_features(features); });
  std::vector<std::size_t> lengths(data.count());
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    lengths[episode] = data.length(episode);
  std::ranges::sort(lengths);
  note(
      fmt::format("{}: {} episodes of {} values a step; length: shortest {}, median {}, longest {}",
                  path, data.count(), data.steps.layout.size(), lengths.front(),
                  lengths[lengths.size() / 2], lengths.back()));
  if (const auto single = std::ranges::count(lengths, 1); single > 0) {
    note(fmt::format(
        "warning: {} one-step episodes teach nothing; are the end-of-episode flags right?",
        single));
  }
  return data;
}

void set_duration(Recipe& recipe, std::optional<double> minutes,
                  std::optional<std::int64_t> steps) {
  recipe.minutes = minutes.value_or(recipe.minutes);
  recipe.steps = steps.value_or(minutes ? 0 : recipe.steps);
}

Model open_model(const std::string& path) {
  const std::filesystem::path place(path);
  if (const auto shipped = shipped_model_path(path); shipped && !std::filesystem::exists(place))
    return load_model(*shipped);
  return load_model(std::filesystem::is_directory(place) ? place / kModelFile : place);
}

Solver::Solver(const Domain& domain, const Problem& example, const SolverOptions& options)
    : model(choose_model(domain, example, options)),
      precision(options.precision ? parse_choice<Precision>("precision", *options.precision)
                                  : model.precision),
      settings(search_settings(model.search, options)),
      heuristic(within(options.model, [&] { return model_heuristic(domain, model, precision); })) {}

SearchSettings search_settings(const SearchSettings& stored, const SolverOptions& options) {
  SearchSettings settings = stored;
  if (options.search) {
    settings = {.algorithm = parse_choice<Algorithm>("search", *options.search)};
    if (settings.algorithm == Algorithm::astar || settings.algorithm == Algorithm::beam)
      settings.budget = kWideSearchBudget;
  }
  if (options.greedy_rule)
    settings.greedy_rule = parse_choice<GreedyRule>("greedy rule", *options.greedy_rule);
  settings.seconds = options.seconds.value_or(0);
  settings.budget =
      options.budget.value_or(settings.seconds > 0 ? kLargestBudget : settings.budget);
  settings.top_k = options.top_k.value_or(settings.top_k);
  settings.weight = options.weight.value_or(settings.weight);
  settings.width = options.width.value_or(settings.width);
  settings.memory_mb = options.memory.value_or(settings.memory_mb);
  settings.shorten = options.shorten.value_or(settings.shorten);
  settings.check();
  return settings;
}

std::optional<Result> result_without_search(const Domain& domain, const Instance& instance) {
  if (!instance.error.empty()) return Result{.status = Status::invalid, .reason = instance.error};
  if (domain.is_goal(instance.problem, instance.problem.start))
    return Result{.status = Status::solved, .nodes = 1};
  auto reason = domain.why_unsolvable(instance.problem);
  if (!reason) return std::nullopt;
  return Result{.status = Status::unsolvable, .reason = std::move(*reason)};
}

}  // namespace crtr::cli
