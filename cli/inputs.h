#pragma once

#include <string>
#include <vector>

#include "commands.h"
#include "crtr/domain.h"
#include "crtr/model.h"
#include "crtr/recipe.h"
#include "crtr/search.h"

// From options to the things that commands work on.
namespace crtr::cli {

/// Throws Error if there are none.
std::vector<Instance> read_instances(const Domain& domain, const InstanceOptions& options);

/// Reads a file of trajectories, and says how many and how long they are. Named columns are put in
/// the order of a model's `features`.
Trajectories read_data(const std::string& path, const std::vector<std::string>& features = {});

/// Applies --minutes or --steps, either of which replaces the recipe's own duration.
void set_duration(Recipe& recipe, std::optional<double> minutes, std::optional<std::int64_t> steps);

/// The model that the options name, or else the one shipped for `domain`. None for --model random.
std::optional<Model> find_model(std::string_view domain, const SolverOptions& options);

/// A model and how to search with it.
struct Solver {
  /// `found` is what `find_model` gave. `example` sizes an untrained model, and the advice when
  /// there is no model.
  Solver(const Domain& domain, const Problem& example, const SolverOptions& options,
         std::optional<Model> found);

  Model model;
  Precision precision;
  SearchSettings settings;
  HeuristicFactory heuristic;
};

/// The model's own settings, unless `--search` is given; then whatever the options change.
SearchSettings search_settings(const SearchSettings& stored, const SolverOptions& options);

/// The result of an instance that is invalid, unsolvable or solved already.
std::optional<Result> result_without_search(const Domain& domain, const Instance& instance);

}  // namespace crtr::cli
