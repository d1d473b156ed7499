#include "inputs.h"

#include <unistd.h>

#include <algorithm>

#include "cluster.h"
#include "console.h"
#include "core/fail.h"
#include "crtr/data.h"
#include "crtr/estimator.h"
#include "crtr/train.h"

namespace crtr::cli {
namespace {

constexpr std::int64_t kLargestBudget = 4'000'000'000;

Model model_in_place_of_none(const Domain& domain, const Problem& example,
                             const SolverOptions& options) {
  if (options.model.empty()) {
    fail(
        "no model is shipped for {}; make one with: crtr train {} --out DIR, and then add --model "
        "DIR",
        domain.name(), domain.spec_for(example));
  }
  Recipe recipe = Recipe::load(domain.name(), "small", Learner::random);
  recipe.seed = static_cast<std::int64_t>(options.seed);
  if (!domain.rules().empty()) return untrained_model(domain, recipe);
  // A board that can be padded fits any convolutional network, and might be too odd to generate.
  return untrained_model(*make_domain(domain.padding() ? domain.spec() : domain.spec_for(example)),
                         recipe);
}

/// The model's own settings, unless `--search` is given; then whatever the options change.
SearchSettings search_settings(const SearchSettings& stored, const SolverOptions& options) {
  SearchSettings settings = stored;
  if (options.search)
    settings = SearchSettings::defaults_for(parse_choice<Algorithm>("search", *options.search));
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

}  // namespace

void for_each_instance(const Domain& domain, const InstanceOptions& options,
                       const OnInstance& visit) {
  if (!options.text && options.file.empty() && isatty(STDIN_FILENO) != 0) {
    fail("name a file of instances, - for standard input, or give --instance");
  }
  const Text given = Text::decode("--instance", options.text.value_or(""));
  Lines lines = options.text ? Lines(given) : Lines(options.file.empty() ? "-" : options.file);
  struct Enough {};
  std::int64_t count = 0;
  try {
    domain.read(lines, [&](Instance instance) {
      visit(std::move(instance));
      if (++count == options.limit) throw Enough{};
    });
  } catch (const Enough&) {
    return;
  }
  if (count == 0)
    fail("{}", lines.at(0, fmt::format("there is no {} instance here", domain.name())));
}

std::vector<Instance> read_instances(const Domain& domain, const InstanceOptions& options) {
  std::vector<Instance> instances;
  for_each_instance(domain, options,
                    [&](Instance instance) { instances.push_back(std::move(instance)); });
  return instances;
}

Dataset read_data(const std::string& path, const std::vector<std::string>& features) {
  Dataset data = open_dataset(path, cluster().leads() ? note : Notify{});
  within(path + " lacks a column that the model reads",
         [&] { data = data.with_features(features); });
  if (!cluster().leads()) return data;
  std::vector<std::size_t> lengths(data.count());
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    lengths[episode] = data.length(episode);
  std::ranges::sort(lengths);
  note(
      fmt::format("{}: {} episodes of {} values a step; length: shortest {}, median {}, longest {}",
                  path, data.count(), data.layout().size(), lengths.front(),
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

std::optional<Model> find_model(std::string_view domain, const SolverOptions& options) {
  if (options.model == "random") return std::nullopt;
  if (!options.model.empty()) return open_model(options.model);
  const auto shipped = shipped_model_path(domain);
  return shipped ? std::optional(load_model(*shipped)) : std::nullopt;
}

Solver::Solver(const Domain& domain, const Problem& example, const SolverOptions& options,
               std::optional<Model> found)
    : model(found ? std::move(*found) : model_in_place_of_none(domain, example, options)),
      precision(precision_for(options, model.precision)),
      settings(search_settings(model.search, options)),
      heuristic(within(options.model.empty() ? "the shipped model" : options.model, [&] {
        return model_heuristic(domain, model, precision, device_for(options),
                               cluster().local_rank());
      })) {}

void check_options(const SolverOptions& options) {
  search_settings({}, options);
  precision_for(options, Precision::fp32);
}

Precision precision_for(const SolverOptions& options, Precision own) {
  const bool on_engine = device_for(options) == Device::cpu;
  if (options.precision) return parse_choice<Precision>("precision", *options.precision);
  return on_engine ? own : Precision::fp32;
}

Device device_for(const SolverOptions& options) {
  return parse_choice<Device>("device", options.device);
}

}  // namespace crtr::cli
