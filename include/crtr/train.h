#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "crtr/dataset.h"
#include "crtr/domain.h"
#include "crtr/model.h"
#include "crtr/peers.h"
#include "crtr/recipe.h"

namespace crtr {

struct Progress {
  std::int64_t step = 0;
  double seconds = 0;
  double seconds_left = 0;
  std::optional<double> loss;  ///< Like `accuracy`, a mean since the previous validation.
  std::optional<double> accuracy;
  bool validated = false;  ///< Whether the figures below are new.
  std::optional<double> spearman;
  std::optional<double> solve_rate;
  std::optional<double> mean_cost;  ///< Of the plans that validation found.
  std::string_view waiting_for;     ///< What is holding up the next step, if anything is.
  /// When it teaches itself: how many instances it has, and has found a plan for so far.
  std::size_t instances = 0;
  std::size_t solved = 0;
  /// On real-valued trajectories: the correlation of progress with time, with the end unknown.
  std::optional<double> progress_spearman;
};

/// The ids of episodes that the user knows to be good, and to be bad.
struct Labels {
  std::vector<std::string> good, bad;

  bool empty() const { return good.empty() && bad.empty(); }
};

struct RunOptions {
  std::filesystem::path folder;
  bool resume = false;
  bool overwrite = false;
  int threads = 0;  ///< 0 for all cores.
  Device device = Device::cpu;
  /// Called after each validation, and about once a second.
  std::function<void(const Progress&)> on_progress;
  /// Asked before each step, and during anything that takes long, on the thread that called
  /// `train`. True ends the run, with a checkpoint if it has taken a step.
  std::function<bool()> should_stop;
  /// The processes that share each batch. Only the leader validates, reports, uses the folder and
  /// gets a calibrated model.
  const Peers* peers = &Peers::alone();
  /// Its weights take the place of the initial ones. The recipe must ask for the same network.
  const Model* start_from = nullptr;
  /// Drawn beside the domain's own, as the recipe's `given_share` says. A run that teaches itself
  /// starts with them as its best plans.
  std::span<const Demonstration> demonstrations;
  /// False draws each batch on the thread that called `train`, which is slower.
  bool samples_ahead = true;
  /// What reports call the data, such as its file's name.
  std::string source;
  /// What a recipe with `teacher = self` solves and learns from. With none it takes the domain's
  /// own problems. A run that resumes finds these, and `start_from`, in its folder.
  std::span<const Instance> instances;
  /// The time that the caller took to read the inputs. It is part of the run's.
  double reading_seconds = 0;
  /// True if the recipe's minutes begin only once the run is set up, however long that takes.
  bool set_up_is_extra = false;
  Labels labels;  ///< A run that resumes finds them in its folder.
};

/// A model beside the same search with learning off, at equal time.
struct Comparison {
  std::size_t instances = 0;  ///< None of which it was trained on.
  double seconds = 0;         ///< For each search.
  std::size_t solved = 0, solved_off = 0;
  /// Means over the instances that both solved.
  double cost = 0, cost_off = 0;
  double time = 0, time_off = 0;
  bool helps = false;
  std::string verdict;  ///< All this in plain words, or why no comparison could be made.
};

struct Outcome {
  Model model;
  Progress progress;
  bool interrupted = false;
  /// If the run seems to have learnt nothing, or less than a baseline: that, and the likely cause.
  std::string warning;
  /// False if the model has no validation score, as when the time ran out.
  bool scored = false;
  std::optional<Comparison> comparison;  ///< Where there are rules, and the run came to its end.
};

/// Trains on the domain's demonstrations or teaches itself, as the recipe says, and writes the
/// model, settings, metrics and checkpoint into the run's folder. Throws Error if the recipe's time
/// is up before the run could begin.
Outcome train(const Domain& domain, const Recipe& recipe, const RunOptions& options);

/// The same for trajectories that come without rules. Some episodes are held out for validation.
Outcome train(const Dataset& data, const Recipe& recipe, const RunOptions& options);
Outcome train(const Trajectories& trajectories, const Recipe& recipe, const RunOptions& options);

/// The model that training would start from.
Model untrained_model(const Domain& domain, const Recipe& recipe);

}  // namespace crtr
