#pragma once

#include "crtr/search.h"
#include "solve/calibration.h"
#include "train/training_source.h"

namespace crtr {

struct Validation {
  std::size_t instances = 0;  ///< Whose searches finished.
  /// What models are ranked by. There is none if the time ran out.
  std::optional<double> score;
  /// Then the solve rate if all the unfinished searches had failed, where there are rules.
  std::optional<double> least_score;
  /// Where it is on held-out instances: an earlier model with a higher score than this is better
  /// beyond chance, and is the run's result.
  std::optional<double> score_to_replace;
};

/// Judges a run's models. Whatever takes `seconds` makes do with what it has finished by then.
class Validator {
 public:
  /// Both must outlive it. It validates on some of the `given` instances, or else on generated
  /// ones. A model of terms is for larger problems, so only those that are held out will do.
  Validator(const TrainingSource& source, const Recipe& recipe, int threads,
            std::span<const Instance> given);

  /// Generates what it will validate on.
  void prepare(double seconds);

  /// Where the run teaches itself, its latest plans take the place of demonstrations.
  void take_latest_plans();

  void calibrate(Model& model, double seconds) const;
  /// Fills in Spearman and, where there are rules, how a calibrated model solves.
  Validation validate(const Model& model, double seconds, Progress& progress) const;
  /// A warning if a simple method beats the `own` Spearman of a model's progress, or else nothing.
  std::string compare_with_baselines(const Model& model, double own, double seconds) const;
  /// int8 if a calibrated model passes the recipe's check in time.
  Precision choose_precision(const Model& model, double seconds) const;

 private:
  const Domain& domain_to_solve() const {
    return easier_domain_ ? *easier_domain_ : *source_.domain;
  }
  /// A failure's progress should not follow time, so these are the held-out ones that seem to
  /// succeed.
  Dataset compared_episodes() const;
  Instance instance(std::size_t index) const;
  void keep(const Demonstration& demonstration, std::size_t index);
  std::vector<Result> solve(const Model& model, Precision precision,
                            std::span<const Instance> instances, double seconds) const;

  const TrainingSource& source_;
  const Recipe& recipe_;
  int threads_;
  std::shared_ptr<const Domain> easier_domain_;
  Trajectories demonstrated_;
  CalibrationSet calibration_set_;
  std::vector<Instance> given_;
  bool are_held_out_ = false;
  std::vector<Instance> instances_;
  std::size_t longest_plan_ = 1;
};

}  // namespace crtr
