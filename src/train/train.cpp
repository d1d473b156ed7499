#include "crtr/train.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "crtr/search.h"
#include "train/batch_queue.h"
#include "train/run_folder.h"
#include "train/subject.h"
#include "train/trainer.h"

namespace crtr {
namespace {

constexpr std::int64_t kFirstValidationStep = 32;
constexpr double kLongestValidationGap = 30;
/// A timed run trains at least this many times longer than it validates.
constexpr double kTrainingPerValidation = 20;

class Run {
 public:
  Run(const Subject& subject, const Recipe& recipe, const RunOptions& options)
      : subject_(subject),
        recipe_(recipe),
        options_(options),
        threads_(thread_count(options.threads)),
        folder_(options, recipe, subject.name()) {}

  Outcome train() {
    const std::optional<Checkpoint> checkpoint = folder_.read_checkpoint();
    const Model& untrained = subject_.untrained();
    if (recipe_.learner != Learner::random) {
      trainer_ = make_trainer({untrained.architecture, recipe_,
                               checkpoint ? checkpoint->state : untrained.tensors, threads_,
                               options_.device});
    }
    if (checkpoint) {
      progress_.step = checkpoint->step;
      earlier_seconds_ = checkpoint->seconds;
    }
    folder_.begin(checkpoint ? std::optional(checkpoint->step) : std::nullopt);
    if (untrained.domain == kNoDomain) folder_.write_held_out(subject_.held_out());
    clock_ = {};
    const bool interrupted = trainer_ && !take_steps();

    Model model = current_model();
    if (trainer_) save_checkpoint();
    if (recipe_.fp16) round_to_half(model.tensors);
    if (!interrupted) {
      validate(model);
      model.precision = subject_.choose_precision(model, threads_);
    }
    subject_.calibrate(model);
    folder_.write_model(model);
    return {std::move(model), progress_, interrupted};
  }

 private:
  /// Returns false if asked to stop before the end.
  bool take_steps() {
    BatchQueue batches(Sampler(subject_.episodes(), recipe_, subject_.untrained()), progress_.step);
    Stopwatch since_checkpoint;
    Stopwatch since_report;
    next_validation_ = seconds() + validation_gap() / 2;
    while (share_done() < 1) {
      if (options_.should_stop && options_.should_stop()) return false;
      const Stopwatch waiting;
      const Batch batch = batches.next();
      tally_.waiting += waiting.seconds();
      record(trainer_->step(batch, progress_.step, learning_rate()));

      if (validation_is_due() && share_done() < 1) validate(current_model());
      if (since_report.seconds() >= 1) {
        report(false);
        since_report = {};
      }
      if (since_checkpoint.seconds() >= recipe_.checkpoint_seconds) {
        save_checkpoint();
        since_checkpoint = {};
      }
    }
    return true;
  }

  double seconds() const { return earlier_seconds_ + clock_.seconds(); }

  double share_done() const {
    if (recipe_.steps > 0)
      return static_cast<double>(progress_.step) / static_cast<double>(recipe_.steps);
    return recipe_.minutes > 0 ? seconds() / (60 * recipe_.minutes) : 1;
  }

  double learning_rate() const {
    const double warmth =
        std::min(1.0, static_cast<double>(progress_.step + 1) / (recipe_.warmup + 1));
    const double left = recipe_.schedule == Schedule::linear ? std::max(0.0, 1 - share_done()) : 1;
    return recipe_.learning_rate * warmth * left;
  }

  void record(const StepResult& result) {
    ++progress_.step;
    if (!std::isfinite(result.loss)) {
      fail(
          "the loss is {} at step {}, so training stops and any checkpoint stays; try a lower "
          "learning_rate",
          result.loss, progress_.step);
    }
    ++tally_.steps;
    tally_.loss += result.loss;
    tally_.accuracy += result.accuracy;
    progress_.loss = tally_.loss / tally_.steps;
    progress_.accuracy = tally_.accuracy / tally_.steps;
  }

  double validation_gap() const {
    return std::min(kLongestValidationGap, 60 * recipe_.minutes / 15);
  }

  bool validation_is_due() const {
    // A timed run skips a validation that the final one would soon repeat.
    if (recipe_.steps == 0) return seconds() >= next_validation_ && share_done() < 0.95;
    const std::int64_t step = progress_.step;
    if (step >= recipe_.validate_every) return step % recipe_.validate_every == 0;
    return step >= kFirstValidationStep && std::has_single_bit(static_cast<std::uint64_t>(step));
  }

  void validate(const Model& model) {
    const Stopwatch validating;
    subject_.validate(model, threads_, progress_);
    std::map<std::string, double> metrics{{"seconds", model.train_seconds},
                                          {"data_wait_seconds", tally_.waiting}};
    const auto note = [&](const char* name, std::optional<double> value) {
      if (value) metrics[name] = *value;
    };
    note("loss", progress_.loss);
    note("accuracy", progress_.accuracy);
    note("spearman", progress_.spearman);
    note("solve_rate", progress_.solve_rate);
    folder_.log(progress_.step, metrics);
    report(true);
    tally_ = {};
    next_validation_ =
        seconds() + std::max(validation_gap(), kTrainingPerValidation * validating.seconds());
  }

  void report(bool validated) {
    const double done = trainer_ ? std::min(share_done(), 1.0) : 1;
    progress_.validated = validated;
    progress_.seconds = seconds();
    progress_.seconds_left = progress_.seconds * (1 - done) / done;
    if (options_.on_progress) options_.on_progress(progress_);
  }

  Model current_model() const {
    Model model = subject_.untrained();
    if (trainer_) model.tensors = trainer_->weights();
    model.steps = progress_.step;
    model.train_seconds = trainer_ ? seconds() : 0;
    return model;
  }

  void save_checkpoint() const {
    within("training diverged, and any checkpoint stays", [&] { current_model().check(); });
    folder_.write_checkpoint({progress_.step, seconds(), trainer_->state()});
  }

  /// Sums since the last validation.
  struct Tally {
    int steps = 0;
    double loss = 0;
    double accuracy = 0;
    double waiting = 0;
  };

  const Subject& subject_;
  const Recipe& recipe_;
  const RunOptions& options_;
  int threads_;
  RunFolder folder_;
  std::unique_ptr<Trainer> trainer_;
  Progress progress_;
  Tally tally_;
  Stopwatch clock_;
  double earlier_seconds_ = 0;
  double next_validation_ = 0;
};

}  // namespace

Outcome train(const Domain& domain, const Recipe& recipe, const RunOptions& options) {
  return Run(Subject(domain, recipe), recipe, options).train();
}

Outcome train(const Trajectories& trajectories, const Recipe& recipe, const RunOptions& options) {
  return Run(Subject(trajectories, recipe), recipe, options).train();
}

}  // namespace crtr
