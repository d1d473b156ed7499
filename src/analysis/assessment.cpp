#include "analysis/assessment.h"

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/limits.h"
#include "core/run_files.h"
#include "crtr/data.h"
#include "crtr/evaluate.h"
#include "crtr/solver.h"
#include "io/atomic_file.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "text/input_file.h"
#include "text/strings.h"

namespace crtr {
namespace {

using Json = nlohmann::json;

constexpr int kEpisodes = 100;

std::vector<std::map<std::string, double>> read_history(const std::filesystem::path& path) {
  std::vector<std::map<std::string, double>> history;
  if (!std::filesystem::exists(path)) return history;
  const Text text = Text::read(path);
  for (std::size_t number = 0; number < text.lines.size(); ++number) {
    if (trim(text.lines[number]).empty()) continue;
    const Json line = Json::parse(text.lines[number], nullptr, false);
    if (!line.is_object() && number + 1 == text.lines.size()) break;  // Cut short by a kill.
    if (!line.is_object()) throw Error(text.at(number, "this line is not a JSON object"));
    auto& metrics = history.emplace_back();
    for (const auto& item : line.items()) {
      if (item.value().is_number()) metrics[item.key()] = item.value().get<double>();
    }
  }
  return history;
}

std::string cache_name(const Model& model, const Trial& trial) {
  std::uint32_t crc = crc32c(fmt::format("{} {} {} {} {} {}", trial.parameters,
                                         name_of(trial.algorithm), name_of(trial.greedy_rule),
                                         trial.budget, trial.count, model.search.top_k));
  for (const auto& [name, tensor] : model.tensors)
    crc = crc32c(bytes_of<float>(tensor.values), crc);
  return fmt::format("trial-{:08x}.json", crc);
}

/// Empty if the cache is missing or damaged, which only means that the work is done again.
std::vector<Result> read_results(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return {};
  try {
    std::vector<Result> results;
    for (const Json& entry : Json::parse(read_bytes(path, limits::kTextFile))) {
      results.push_back(
          {.status = entry.at("solved").get<bool>() ? Status::solved : Status::gave_up,
           .plan = entry.at("plan").get<Plan>(),
           .nodes = entry.at("nodes").get<std::int64_t>(),
           .evaluated = entry.at("evaluated").get<std::int64_t>()});
    }
    return results;
  } catch (const Json::exception&) {
    return {};
  }
}

void write_results(const std::filesystem::path& path, const std::vector<Result>& results) {
  Json entries;
  for (const Result& result : results) {
    entries.push_back({{"solved", result.status == Status::solved},
                       {"plan", result.plan},
                       {"nodes", result.nodes},
                       {"evaluated", result.evaluated}});
  }
  write_atomically(path, entries.dump());
}

}  // namespace

Assessment assess(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder))
    fail("{}: this is not a folder that train wrote", folder.string());
  Assessment run{.model = load_model(folder / kModelFile),
                 .history = read_history(folder / kMetricsFile),
                 .folder = folder};
  if (run.model.architecture.input.of_moves) return run;  // It embeds no states.
  if (run.model.domain != kNoDomain) {
    run.trajectories = generate_trajectories(*domain_of(run.model), kEpisodes, 0);
  } else if (std::filesystem::exists(folder / kHeldOutFile)) {
    run.trajectories = open_dataset(folder / kHeldOutFile).load();
  }
  if (std::filesystem::exists(folder / kSourceFile))
    run.source = trim(read_bytes(folder / kSourceFile, limits::kTomlFile), "\n");
  Estimator estimator(run.model);
  if (run.trajectories.count() > 0 && run.model.architecture.gives_distance())
    run.spearman = mean_spearman(estimator, run.trajectories);
  if (run.trajectories.count() > 0) return run;
  // A run keeps none of its data, but it measured this model on the episodes that it held out.
  for (const auto& metrics : run.history) {
    if (metrics.contains("spearman") && metrics.contains("step") &&
        metrics.at("step") == static_cast<double>(run.model.steps))
      run.spearman = metrics.at("spearman");
  }
  return run;
}

void add_trial(Assessment& run, const Trial& trial, int threads,
               const std::optional<std::filesystem::path>& cache) {
  TrialResults done{trial, domain_of(run.model, trial.parameters)};
  done.problems = generate_problems(*done.domain, trial.count, 0);
  if (cache) done.results = read_results(*cache / cache_name(run.model, trial));
  if (done.results.size() != done.problems.size()) {
    std::vector<Instance> instances;
    instances.reserve(done.problems.size());
    for (const Problem& problem : done.problems) instances.push_back({.problem = problem});
    done.results = Solver(*done.domain, run.model,
                          {.search = trial.algorithm,
                           .greedy_rule = trial.greedy_rule,
                           .budget = trial.budget,
                           .top_k = run.model.search.top_k,
                           .precision = Precision::fp32,
                           .threads = threads})
                       .solve(instances);
    if (cache) write_results(*cache / cache_name(run.model, trial), done.results);
  }
  run.trials.push_back(std::move(done));
}

}  // namespace crtr
