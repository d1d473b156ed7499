#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "core/run_files.h"
#include "crtr/train.h"
#include "io/folder_lock.h"

namespace crtr {

struct Checkpoint {
  std::int64_t step = 0;
  double seconds = 0;
  Tensors state;
  double extra_seconds = 0;  ///< Those of `seconds` that the recipe's minutes do not count.
};

/// Whether the run takes up one in its folder: one with a checkpoint, or one that stored its
/// settings and inputs and then failed.
bool goes_on_from_folder(const RunOptions& options);
/// Whether it resumes one whose first checkpoint was of version 1.
bool was_begun_at_version_1(const RunOptions& options);

/// The files of one training run, locked for as long as it lasts.
class RunFolder {
 public:
  /// `source` names what is learnt. Throws Error rather than overwrite another run.
  RunFolder(const RunOptions& options, const Recipe& recipe, std::string trained_on,
            bool of_version_1);

  /// Where to resume. Throws Error if the checkpoint has another source or other settings.
  std::optional<Checkpoint> read_checkpoint() const;
  /// Whether `begin` will delete an earlier run.
  bool replaces_a_run() const { return replaces_a_run_; }
  bool has_checkpoint() const { return std::filesystem::exists(path_ / kCheckpointFile); }

  /// Writes the inputs and the settings, and drops the metrics of steps that will be taken again.
  void begin(std::optional<std::int64_t> resumed_from, const std::function<void()>& write_inputs);
  /// Notes the best score so far. Models of an earlier version are saved again, with `fingerprints`
  /// and without the steps that they kept, and the episodes that lay beside them go.
  void take_up_models(const Fingerprints& fingerprints);

  void write_checkpoint(const Checkpoint& checkpoint) const;
  void write_model(const Model& model) const;
  void write_comparison(const Comparison& comparison) const;
  /// Whether a model with this validation score would replace the best. A tie goes to the later.
  bool is_best(double score) const { return !best_score_ || score >= *best_score_; }
  void write_best(const Model& model);
  std::optional<Model> best_above(double score) const;
  /// For a later model that has no score, but would have had `score` at least.
  void drop_best_unless_above(double score) const;
  void log(std::int64_t step, const std::map<std::string, double>& metrics) const;

 private:
  std::filesystem::path path_;
  FolderLock lock_;
  Recipe recipe_;
  std::string trained_on_;
  std::string source_;
  bool resume_;
  bool goes_on_;
  bool of_version_1_;
  bool replaces_a_run_;
  std::optional<double> best_score_;
};

}  // namespace crtr
