#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "crtr/domain.h"
#include "crtr/model.h"
#include "crtr/search.h"

namespace crtr {

/// One way of putting a model to work on generated instances.
struct Trial {
  std::string name;
  std::string parameters;  ///< Of the domain, on top of the model's own.
  Algorithm algorithm = Algorithm::bestfs;
  GreedyRule greedy_rule = GreedyRule::unvisited;
  std::int64_t budget = 1000;
  int count = 100;
};

struct TrialResults {
  Trial trial;
  std::shared_ptr<const Domain> domain;
  std::vector<Problem> problems;
  std::vector<Result> results;
};

/// A training run's folder, read and measured.
struct Assessment {
  std::string label;  ///< Shared by the runs that differ only in their seed.
  Model model;
  std::string source;  ///< The file that its data or rules came from, if the folder says.
  std::vector<std::map<std::string, double>> history;
  Trajectories trajectories;  ///< Fresh demonstrations, or those that an old run held out.
  std::optional<double> spearman;
  std::vector<TrialResults> trials;
  std::filesystem::path folder;
};

/// Reads the run and measures Spearman, without any trial yet.
Assessment assess(const std::filesystem::path& folder);

/// With a `cache` folder, results are kept there and reused for the same weights and trial.
void add_trial(Assessment& run, const Trial& trial, int threads,
               const std::optional<std::filesystem::path>& cache = std::nullopt);

}  // namespace crtr
