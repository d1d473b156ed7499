#pragma once

#include "crtr/train.h"
#include "progress/survey.h"
#include "train/teaching/self_teacher.h"

namespace crtr {

/// Validation keeps its episodes in memory, so beyond the first it takes no more values than this.
constexpr std::size_t kMostValidatedValues = 1 << 24;

/// What a run learns from, and the model that it starts with.
struct TrainingSource {
  /// The domain, and whatever the options point to, must outlive the training source.
  TrainingSource(const Domain& rules, const Recipe& recipe, const RunOptions& options);
  /// `of_version_1` splits and standardises as a run with a checkpoint of version 1 did.
  TrainingSource(const Dataset& data, const Recipe& recipe, const RunOptions& options,
                 bool of_version_1 = false);

  std::string name;  ///< Tells this training source from others when a run is resumed.
  const Domain* domain = nullptr;
  std::unique_ptr<EpisodeSource> episodes;
  SelfTeacher* teacher = nullptr;          ///< The same, if the run teaches itself.
  Trajectories held_out;                   ///< Only of a data set.
  std::optional<Dataset> validated_on;     ///< The same episodes, with their tasks.
  std::optional<Dataset> trained_on;       ///< Only of a data set.
  std::optional<progress::Survey> survey;  ///< Only if its model can measure progress.
  std::size_t set_aside = 0;  ///< Episodes that are not drawn from, as they seem to fail.
  Recipe sampling;            ///< The run's recipe, with numbers for what that leaves to the data.
  Model first_model;
};

/// Tells whether two peers, or two starts of a run, have the same weights.
std::uint32_t checksum(const Tensors& tensors);

}  // namespace crtr
