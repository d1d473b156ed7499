#pragma once

#include "train/batch_queue.h"
#include "train/run_folder.h"
#include "train/run_inputs.h"
#include "train/team.h"
#include "train/timetable.h"
#include "train/trainer.h"
#include "train/validator.h"

namespace crtr {

/// One training run. Every peer takes the steps. The leader also keeps the clock and the folder,
/// and validates.
class Run {
 public:
  Run(const Recipe& recipe, const RunInputs& inputs);

  /// `first_work` says what `make_source` does.
  Outcome train(std::string_view first_work, const std::function<TrainingSource()>& make_source);

 private:
  /// Sums since the last validation.
  struct Tally {
    int steps = 0;
    double loss = 0;
    double accuracy = 0;
    double waiting = 0;
  };

  // In run.cpp: the steps.
  bool watched(std::string_view waiting_for, const std::function<void()>& work,
               bool only_in_time = false);
  bool wants_stop();
  void set_up();
  bool take_steps();
  void take_step(const Batch& batch, double learning_rate);
  void read_results();
  int sampling_threads() const;

  // In run_rounds.cpp: teaching itself.
  void restore_knowledge();
  void save_knowledge() const;
  bool round_is_due() const;
  void search_a_round();

  // In run_leader.cpp: the folder, validation and progress.
  void begin_folder();
  void look_after_run();
  void finish(Outcome& outcome);
  void compare(Outcome& outcome);
  void add_warnings(Outcome& outcome);
  bool validate(Model& model, bool is_last);
  void keep_if_best(const Model& model);
  void report(bool validated);
  void report_if_due();
  Model current_model() const;
  void save_checkpoint();

  const Recipe& recipe_;
  const RunOptions& options_;
  bool of_version_1_;
  int threads_;
  Team team_;
  Timetable timetable_;
  std::optional<TrainingSource> source_;
  std::optional<Validator> validator_;
  std::optional<RunFolder> folder_;
  std::optional<BestPlans> plans_;
  std::unique_ptr<Trainer> trainer_;
  std::optional<std::int64_t> resumed_from_;
  std::optional<double> first_loss_;
  Progress progress_;
  Validation validation_;  ///< The latest.
  Tally tally_;
  int unread_steps_ = 0;
  int lead_ = 1;  ///< Steps that are taken before their results are read.
  Stopwatch since_checkpoint_, since_report_, since_lead_;
  bool folder_begun_ = false;
  bool just_saved_ = false;
  bool stop_ = false;
};

}  // namespace crtr
