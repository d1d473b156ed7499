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
};

/// The files of one training run, locked for as long as it lasts.
class RunFolder {
 public:
  /// `subject` names what is learnt. Throws Error rather than overwrite another run.
  RunFolder(const RunOptions& options, const Recipe& recipe, std::string subject);

  /// Where to resume. Throws Error if the checkpoint has another subject or other settings.
  std::optional<Checkpoint> read_checkpoint() const;
  /// Whether `begin` will delete an earlier run.
  bool replaces_a_run() const { return replaces_a_run_; }
  bool has_checkpoint() const { return std::filesystem::exists(path_ / kCheckpointFile); }

  /// Writes the settings, and drops the metrics of steps that will be taken again.
  void begin(std::optional<std::int64_t> resumed_from);

  void write_held_out(const Trajectories& episodes) const;
  void write_checkpoint(const Checkpoint& checkpoint) const;
  void write_model(const Model& model) const;
  /// Whether a model with this validation score would replace the best. A tie goes to the later.
  bool is_best(double score) const { return !best_score_ || score >= *best_score_; }
  void write_best(const Model& model);
  void log(std::int64_t step, const std::map<std::string, double>& metrics) const;

 private:
  std::filesystem::path path_;
  FolderLock lock_;
  Recipe recipe_;
  std::string subject_;
  std::string source_;
  bool resume_;
  bool replaces_a_run_;
  std::optional<double> best_score_;
};

}  // namespace crtr
