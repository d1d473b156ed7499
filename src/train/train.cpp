#include "crtr/train.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "crtr/search.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "train/batch_queue.h"
#include "train/run_folder.h"
#include "train/subject.h"
#include "train/team.h"
#include "train/trainer.h"

namespace crtr {
namespace {

constexpr std::int64_t kFirstValidationStep = 32;
constexpr double kLongestValidationGap = 30;
/// A timed run trains at least this many times longer than it validates.
constexpr double kTrainingPerValidation = 20;

void check_divisible(const Recipe& recipe, int ranks) {
  // A trajectory's pairs stay on one rank.
  const int unit = ranks * recipe.pairs_per_trajectory();
  if (ranks > 1 && recipe.batch % unit != 0) {
    fail(
        "batch ({}) must be a multiple of the ranks ({}) times the pairs from each trajectory "
        "({}); try --set batch={}",
        recipe.batch, ranks, recipe.pairs_per_trajectory(), (recipe.batch / unit + 1) * unit);
  }
}

void check_finite(const Tensors& tensors, std::int64_t step) {
  for (const auto& [name, tensor] : tensors) {
    if (std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); }))
      continue;
    fail(
        "{} is not finite at step {}, so training stops and any checkpoint stays; try a lower "
        "learning_rate",
        name, step);
  }
}

/// Every peer takes the steps. The leader also keeps the clock and the folder, and validates.
class Run {
 public:
  Run(const Subject& subject, const Recipe& recipe, const RunOptions& options)
      : subject_(subject),
        recipe_(recipe),
        options_(options),
        threads_(thread_count(options.threads)),
        team_(*options.peers) {
    check_divisible(recipe, team_.count());
    team_.check_same(subject.name() + recipe.to_toml(), "other data or settings than rank 0");
    if (team_.leads()) folder_.emplace(options, recipe, subject.name());
  }

  Outcome train() {
    begin();
    const bool interrupted = trainer_ && !take_steps();
    Model model = current_model();
    if (folder_) finish(model, interrupted);
    team_.gather("");  // A peer that left early might have the job killed in mid-write.
    return {std::move(model), progress_, interrupted};
  }

 private:
  void begin() {
    const std::optional<Checkpoint> checkpoint =
        team_.share(folder_ ? folder_->read_checkpoint() : std::nullopt);
    const Model& untrained = subject_.untrained();
    if (recipe_.learner != Learner::random) {
      trainer_ = make_trainer({untrained.architecture, recipe_,
                               checkpoint ? checkpoint->state : untrained.tensors, threads_,
                               options_.device, team_});
    }
    if (checkpoint) {
      progress_.step = checkpoint->step;
      earlier_seconds_ = checkpoint->seconds;
    }
    if (folder_) {
      folder_->begin(checkpoint ? std::optional(checkpoint->step) : std::nullopt);
      if (untrained.domain == kNoDomain) folder_->write_held_out(subject_.held_out());
    }
    team_.gather("");  // The clock starts when all are ready.
    team_.take_seconds();
    clock_ = since_checkpoint_ = {};
  }

  /// Returns false if asked to stop before the end.
  bool take_steps() {
    BatchQueue batches(Sampler(subject_.episodes(), recipe_, subject_.untrained(), team_),
                       progress_.step);
    next_validation_ = seconds() + validation_gap() / 2;
    while (true) {
      const Orders orders = team_.agree({.learning_rate = learning_rate(),
                                         .finished = share_done() >= 1,
                                         .stop = options_.should_stop && options_.should_stop(),
                                         .compare_weights = std::exchange(just_saved_, false)});
      if (orders.finished || orders.stop) return orders.finished;
      if (orders.compare_weights && team_.count() > 1) check_peers_weights();
      const Stopwatch waiting;
      const Batch batch = batches.next();
      tally_.waiting += waiting.seconds();
      record(trainer_->step(batch, progress_.step, orders.learning_rate));
      if (folder_) look_after_run();
    }
  }

  void look_after_run() {
    if (validation_is_due() && share_done() < 1) {
      const Stopwatch validating;
      Model model = current_model();
      if (validate(model)) {
        subject_.calibrate(model);
        folder_->write_best(model);
      }
      save_checkpoint();
      report(true);
      next_validation_ =
          seconds() + std::max(validation_gap(), kTrainingPerValidation * validating.seconds());
    }
    if (since_report_.seconds() >= 1) report(false);
    if (since_checkpoint_.seconds() >= recipe_.checkpoint_seconds) save_checkpoint();
  }

  void finish(Model& model, bool interrupted) {
    if (trainer_) save_checkpoint();
    const bool best = !interrupted && validate(model);
    if (!interrupted) {
      report(true);
      model.precision = subject_.choose_precision(model, threads_);
    }
    subject_.calibrate(model);
    folder_->write_model(model);
    if (best) folder_->write_best(model);
  }

  /// Each peer updates its own copy, and only the same arithmetic keeps those equal.
  void check_peers_weights() const {
    std::uint32_t crc = 0;
    for (const auto& [name, tensor] : trainer_->weights())
      crc = crc32c(bytes_of<float>(tensor.values), crc);
    team_.check_same(std::to_string(crc),
                     "drifted from rank 0's weights; resume on machines of one kind, with the same "
                     "--threads on each");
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

  /// Returns whether the model is the best so far.
  bool validate(Model& model) {
    subject_.validate(model, threads_, progress_);
    const std::optional<double> score =
        progress_.solve_rate ? progress_.solve_rate : progress_.spearman;
    model.validation_score = score.value_or(0);
    std::map<std::string, double> metrics{{"seconds", model.train_seconds},
                                          {"data_wait_seconds", tally_.waiting}};
    const auto note = [&](const char* name, std::optional<double> value) {
      if (value) metrics[name] = *value;
    };
    note("loss", progress_.loss);
    note("accuracy", progress_.accuracy);
    note("spearman", progress_.spearman);
    note("solve_rate", progress_.solve_rate);
    if (team_.count() > 1) note("communication_seconds", team_.take_seconds());
    folder_->log(progress_.step, metrics);
    tally_ = {};
    return score && folder_->is_best(*score);
  }

  void report(bool validated) {
    const double done = trainer_ ? std::min(share_done(), 1.0) : 1;
    progress_.validated = validated;
    progress_.seconds = seconds();
    progress_.seconds_left = progress_.seconds * (1 - done) / done;
    if (options_.on_progress) options_.on_progress(progress_);
    if (!validated) since_report_ = {};
  }

  Model current_model() const {
    Model model = subject_.untrained();
    if (trainer_) model.tensors = trainer_->weights();
    check_finite(model.tensors, progress_.step);
    if (recipe_.fp16) round_to_half(model.tensors);
    model.steps = progress_.step;
    model.train_seconds = trainer_ ? seconds() : 0;
    return model;
  }

  void save_checkpoint() {
    const Checkpoint checkpoint{progress_.step, seconds(), trainer_->state()};
    check_finite(checkpoint.state, progress_.step);
    within("training stops, and any earlier checkpoint stays",
           [&] { folder_->write_checkpoint(checkpoint); });
    since_checkpoint_ = {};
    just_saved_ = true;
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
  Team team_;
  std::optional<RunFolder> folder_;
  std::unique_ptr<Trainer> trainer_;
  Progress progress_;
  Tally tally_;
  Stopwatch clock_, since_checkpoint_, since_report_;
  bool just_saved_ = false;
  double earlier_seconds_ = 0;
  double next_validation_ = 0;
};

}  // namespace

Outcome train(const Domain& domain, const Recipe& recipe, const RunOptions& options) {
  return Run(Subject(domain, recipe), recipe, options).train();
}

Outcome train(const Dataset& data, const Recipe& recipe, const RunOptions& options) {
  return Run(Subject(data, recipe), recipe, options).train();
}

Outcome train(const Trajectories& trajectories, const Recipe& recipe, const RunOptions& options) {
  return train(Dataset::view(trajectories), recipe, options);
}

}  // namespace crtr
