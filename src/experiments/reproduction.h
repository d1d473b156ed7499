#pragma once

#include "crtr/data.h"
#include "experiments/experiment.h"
#include "train/choices.h"

namespace crtr {

/// How to carry out an experiment.
struct ReproductionOptions {
  std::filesystem::path out;
  RecipeChoices recipe;  ///< Its settings come after each variant's own.
  int seeds = 1;
  std::vector<std::string> data;  ///< The files that the domain "data" stands for.
  std::vector<std::string> only;  ///< Domains; empty for all.
  std::optional<std::int64_t> budget;
  std::optional<int> count;
  Device device = Device::cpu;
  int threads = 0;

  std::function<void(std::string_view)> notify;
  std::function<Dataset(const std::string& path)> read_data;
  /// Calls `train` with these options and any callbacks of its own. It throws if that is stopped.
  std::function<void(const RunOptions&, const std::function<Outcome(const RunOptions&)>& train)>
      watch;
};

/// "compact", unless `out` has runs of this experiment from "small".
std::string default_recipe(const Experiment& experiment, ReproductionOptions options);

/// Trains and tests this peer's share of the runs, each on its own. `reproduce` then finds them
/// finished, and their trials cached, so `out` must be a folder that the peers share.
void take_share_of_runs(const Experiment& experiment, const ReproductionOptions& options,
                        const Peers& peers);

/// Trains and tests whatever is not finished in `out`, and returns the report.
Page reproduce(const Experiment& experiment, const ReproductionOptions& options);

}  // namespace crtr
