#pragma once

#include <string>
#include <vector>

#include "commands.h"
#include "crtr/dataset.h"
#include "crtr/domain.h"
#include "crtr/model.h"
#include "crtr/recipe.h"
#include "crtr/search.h"

// From options to the things that commands work on.
namespace crtr::cli {

/// Throws Error if there are none.
void for_each_instance(const Domain& domain, const InstanceOptions& options,
                       const OnInstance& visit);
std::vector<Instance> read_instances(const Domain& domain, const InstanceOptions& options);

/// Reads a file of trajectories, and says how many and how long they are. Named columns are put in
/// the order of a model's `features`.
Dataset read_data(const std::string& path, const std::vector<std::string>& features = {});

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

/// Throws Error for bad usage, which is reported even if nothing needs a search.
void check_options(const SolverOptions& options);

/// What the options ask for, or else the model's `own` where the device has it.
Precision precision_for(const SolverOptions& options, Precision own);
Device device_for(const SolverOptions& options);

}  // namespace crtr::cli
