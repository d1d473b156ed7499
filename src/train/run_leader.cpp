// What only the leader of a Run does: the folder, validation and progress.
#include <algorithm>
#include <cmath>

#include "analysis/embedding_map.h"
#include "core/fail.h"
#include "core/watch.h"
#include "text/strings.h"
#include "train/comparison.h"
#include "train/diagnosis.h"
#include "train/run.h"

namespace crtr {
namespace {

constexpr double kSecondsBetweenReports = 1.2;
/// A model that is saved after a signal is calibrated in a hurry.
constexpr double kSecondsToCalibrateOnStop = 0.3;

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

}  // namespace

/// Not before there is something to write, so that a run that fails at once replaces nothing.
void Run::begin_folder() {
  if (std::exchange(folder_begun_, true)) return;
  folder_->begin(resumed_from_, [&] {
    write_inputs(options_, source_->first_model.reading);
    // Plans that were given are not among the inputs.
    if (source_->teacher != nullptr && !options_.demonstrations.empty() && !resumed_from_)
      save_knowledge();
  });
  folder_->take_up_models(source_->first_model.fingerprints);
  if (source_->teacher == nullptr) return;
  plans_.emplace(options_.folder, *source_->domain, source_->teacher->instances());
  std::size_t instance = 0;
  for (const InstanceRecord& record : source_->teacher->known().records)
    plans_->offer(instance++, record);
  plans_->tidy();
}

void Run::look_after_run() {
  begin_folder();
  if (timetable_.validation_is_due(progress_.step)) {
    read_results();
    const Stopwatch validating;
    Model model = current_model();
    if (!validate(model, false)) return;
    // A model with no checkpoint beside it could not be resumed from.
    if (!folder_->has_checkpoint()) save_checkpoint();
    keep_if_best(model);
    save_checkpoint();
    report(true);
    timetable_.note_validation(validating.seconds());
  }
  report_if_due();
  if (since_checkpoint_.seconds() >= recipe_.checkpoint_seconds) save_checkpoint();
}

void Run::finish(Outcome& outcome) {
  if (outcome.interrupted && !folder_begun_ && !resumed_from_ && folder_->replaces_a_run()) return;
  Model& model = outcome.model;
  begin_folder();
  if (trainer_) save_checkpoint();
  if (plans_) plans_->tidy();
  outcome.interrupted = outcome.interrupted || !validate(model, true);
  if (outcome.interrupted) {
    validator_->calibrate(model, kSecondsToCalibrateOnStop);
    return folder_->write_model(model);
  }
  outcome.scored = validation_.score.has_value();
  report(true);
  if (trainer_) model.train_seconds = source_->first_model.train_seconds + timetable_.seconds();
  keep_if_best(model);
  if (validation_.score_to_replace)
    model = folder_->best_above(*validation_.score_to_replace).value_or(model);
  folder_->write_model(model);
  watched("mapping the held-out episodes", [&] {
    run_within(timetable_.allowance(),
               [&] { write_embedding_map(model, source_->held_out, options_.folder); });
  });
  if (source_->domain != nullptr) compare(outcome);
  add_warnings(outcome);
}

void Run::compare(Outcome& outcome) {
  watched("comparing with learning off", [&] {
    const bool generates = options_.instances.empty() || recipe_.generated > 0;
    const Comparison found = compare_with_learning_off(
        *source_, outcome.model, generates, recipe_.seed, timetable_.seconds_to_compare());
    folder_->write_comparison(found);
    outcome.comparison = found;
  });
}

void Run::add_warnings(Outcome& outcome) {
  const auto warn = [&](const std::string& text) {
    if (!text.empty()) outcome.warning += outcome.warning.empty() ? text : "; also, " + text;
  };
  warn(diagnose(outcome.model, recipe_, progress_, first_loss_));
  if (outcome.warning.empty() && progress_.progress_spearman && trainer_) {
    watched("trying the baselines", [&] {
      warn(validator_->compare_with_baselines(outcome.model, *progress_.progress_spearman,
                                              timetable_.allowance()));
    });
  }
  if (trainer_ && !resumed_from_ && timetable_.share_of_set_up() > 0.5) {
    warn(fmt::format("reading and setting up took {:.1f} s of the run's {:.1f}; give it more",
                     60 * recipe_.minutes * timetable_.share_of_set_up(), 60 * recipe_.minutes));
  }
  if (source_->set_aside == 0) return;
  warn(fmt::format("training left out {} for seeming to fail; progress lists such episodes",
                   counted(source_->set_aside, "episode")));
}

/// Makes `model` as it will be saved, and judges that. Returns false if it was stopped.
bool Run::validate(Model& model, bool is_last) {
  const bool whole = watched("validating", [&] {
    const Stopwatch clock;
    const double seconds = timetable_.allowance();
    validator_->calibrate(model, seconds / 3);
    // As much of the time as its share of the searches.
    const double checked = 2.0 * recipe_.int8_check;
    const double share = checked / (checked + recipe_.validation_count);
    if (is_last && checked > 0)
      model.precision = validator_->choose_precision(model, share * (seconds - clock.seconds()));
    Progress judged = progress_;
    validation_ = validator_->validate(model, seconds - clock.seconds(), judged);
    progress_ = judged;
  });
  if (!whole) return false;
  model.validation_score = validation_.score.value_or(0);
  std::map<std::string, double> metrics{{"seconds", model.train_seconds},
                                        {"data_wait_seconds", tally_.waiting}};
  const auto note = [&](const char* name, std::optional<double> value) {
    if (value) metrics[name] = *value;
  };
  note("loss", progress_.loss);
  note("accuracy", progress_.accuracy);
  note("spearman", progress_.spearman);
  note("progress_spearman", progress_.progress_spearman);
  note("solve_rate", progress_.solve_rate);
  note("mean_cost", progress_.mean_cost);
  if (source_->domain != nullptr) note("instances", validation_.instances);
  if (source_->set_aside > 0) note("set_aside", source_->set_aside);
  if (plans_) note("solved", plans_->solved());
  if (plans_) note("rounds", source_->teacher->known().rounds);
  if (team_.count() > 1) note("communication_seconds", team_.take_seconds());
  folder_->log(progress_.step, metrics);
  tally_ = {};
  return true;
}

void Run::keep_if_best(const Model& model) {
  if (validation_.score && folder_->is_best(*validation_.score)) folder_->write_best(model);
  if (validation_.least_score) folder_->drop_best_unless_above(*validation_.least_score);
}

void Run::report(bool validated) {
  progress_.validated = validated;
  if (plans_)
    std::tie(progress_.solved, progress_.instances) =
        std::pair(plans_->solved(), plans_->all().size());
  progress_.seconds = timetable_.seconds();
  progress_.seconds_left =
      recipe_.learner == Learner::random ? 0 : timetable_.seconds_left(progress_.step);
  if (options_.on_progress) options_.on_progress(progress_);
  if (!validated) since_report_ = {};
}

void Run::report_if_due() {
  if (team_.leads() && since_report_.seconds() >= kSecondsBetweenReports) report(false);
}

Model Run::current_model() const {
  Model model = source_->first_model;
  if (trainer_) model.tensors = trainer_->weights();
  check_finite(model.tensors, progress_.step);
  if (recipe_.fp16) round_to_half(model.tensors);
  model.steps = progress_.step;
  if (model.architecture.input.of_moves) model.search = source_->teacher->fitted(model.search);
  if (trainer_) model.train_seconds += timetable_.seconds();
  return model;
}

void Run::save_checkpoint() {
  read_results();
  const Checkpoint checkpoint{progress_.step, timetable_.seconds(), trainer_->state(),
                              timetable_.extra_seconds()};
  check_finite(checkpoint.state, progress_.step);
  within("training stops, and any earlier checkpoint stays",
         [&] { folder_->write_checkpoint(checkpoint); });
  since_checkpoint_ = {};
  just_saved_ = true;
}

}  // namespace crtr
