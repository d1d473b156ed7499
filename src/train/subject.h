#pragma once

#include <memory>
#include <optional>

#include "crtr/train.h"
#include "train/episodes.h"

namespace crtr {

/// What a run learns: where its episodes come from, and how its models are judged.
class Subject {
 public:
  /// The domain must outlive the subject.
  Subject(const Domain& domain, const Recipe& recipe);
  Subject(const Dataset& data, const Recipe& recipe);

  /// Tells this subject from others when a run is resumed.
  std::string name() const;
  EpisodeSource& episodes() const { return *episodes_; }
  const Trajectories& held_out() const { return held_out_; }
  const Model& untrained() const { return untrained_; }

  /// Fills in Spearman and, where there are rules, the solve rate.
  void validate(const Model& model, int threads, Progress& progress) const;
  void calibrate(Model& model) const;
  /// int8 if it passes the recipe's check.
  Precision choose_precision(const Model& model, int threads) const;

 private:
  std::vector<bool> solve_each(const Model& model, Precision precision, std::size_t count,
                               int threads) const;

  Recipe recipe_;
  const Domain* domain_ = nullptr;
  std::shared_ptr<const Domain> easier_domain_;
  std::unique_ptr<EpisodeSource> episodes_;
  Trajectories held_out_;
  Model untrained_;
};

}  // namespace crtr
