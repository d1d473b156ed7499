#include "train/run.h"

#include <cmath>

#include "core/fail.h"
#include "core/watch.h"
#include "migrate/runs.h"

namespace crtr {
namespace {

/// Seconds between questions to the caller, while one piece of work lasts.
constexpr double kWatchInterval = 0.2;
/// How far the steps that were sent may run ahead of those that a device has done.
constexpr double kLeadSeconds = 0.05;
constexpr int kMostSamplers = 16;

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

/// Weights that have learnt from other terms need those still.
std::shared_ptr<const Domain> encoding_to_go_on_with(const Domain& domain,
                                                     const RunInputs& inputs) {
  if (const Model* start = inputs.options.start_from) {
    const Layout& input = start->architecture.input;
    return input.of_terms ? domain.encoding_as(input) : nullptr;
  }
  return inputs.of_version_1 ? migrate::encoding_of_version_1(domain) : nullptr;
}

}  // namespace

Run::Run(const Recipe& recipe, const RunInputs& inputs)
    : recipe_(recipe),
      options_(inputs.options),
      of_version_1_(inputs.of_version_1),
      threads_(thread_count(options_.threads)),
      team_(*options_.peers),
      timetable_(recipe, options_) {
  recipe.check();
  check_divisible(recipe, team_.count());
}

Outcome Run::train(std::string_view first_work,
                   const std::function<TrainingSource()>& make_source) {
  const auto make = [&] { source_.emplace(make_source()); };
  if (!watched("setting up", [&] { timetable_.before_start(first_work, make); }))
    return {.interrupted = true};
  set_up();
  Outcome outcome{.interrupted = trainer_ ? !take_steps() : stop_};
  read_results();
  outcome.model = current_model();
  if (folder_) finish(outcome);
  team_.gather("");  // A peer that left early might have the job killed in mid-write.
  progress_.seconds = timetable_.seconds();
  outcome.progress = progress_;
  return outcome;
}

/// Reports progress while `work` lasts. Returns false if it was cut short: by the caller, or with
/// `only_in_time` by the end of the run's time.
bool Run::watched(std::string_view waiting_for, const std::function<void()>& work,
                  bool only_in_time) {
  bool too_late = false;
  Watch watch(
      [&] {
        progress_.waiting_for = waiting_for;
        report_if_due();
        progress_.waiting_for = "";
        too_late = only_in_time && timetable_.is_too_late(progress_.step);
        return wants_stop() || too_late;
      },
      kWatchInterval);
  try {
    if (!stop_) work();
    return !stop_;
  } catch (const Stopped&) {
    stop_ = stop_ || !too_late;
    return false;
  }
}

bool Run::wants_stop() { return stop_ = stop_ || (options_.should_stop && options_.should_stop()); }

void Run::set_up() {
  team_.check_same(source_->name + recipe_.to_toml(), "other data or settings than rank 0");
  if (source_->domain != nullptr) timetable_.leave_time_to_compare();
  validator_.emplace(*source_, recipe_, threads_, options_.instances);
  if (team_.leads()) folder_.emplace(options_, recipe_, source_->name, of_version_1_);
  const std::optional<Checkpoint> checkpoint =
      team_.share(folder_ ? folder_->read_checkpoint() : std::nullopt);
  const Model& first = source_->first_model;
  if (recipe_.learner != Learner::random) {
    trainer_ =
        make_trainer({first.architecture, recipe_, checkpoint ? checkpoint->state : first.tensors,
                      threads_, options_.device, team_});
  }
  if (checkpoint) resumed_from_ = progress_.step = checkpoint->step;
  if (options_.resume && source_->teacher != nullptr) restore_knowledge();
  if (folder_) {
    const double seconds = timetable_.seconds_to_prepare();
    watched("making instances to validate on", [&] { validator_->prepare(seconds); });
  }
  team_.gather("");
  team_.take_seconds();
  timetable_.start(checkpoint ? checkpoint->seconds : 0,
                   checkpoint ? checkpoint->extra_seconds : 0);
  since_checkpoint_ = {};
}

/// Returns false if asked to stop before the end.
bool Run::take_steps() {
  std::optional<BatchQueue> batches;
  std::optional<Batch> batch;
  while (true) {
    Orders orders{.learning_rate = timetable_.learning_rate(progress_.step),
                  .finished = timetable_.is_finished(progress_.step),
                  .stop = wants_stop(),
                  .compare_weights = std::exchange(just_saved_, false),
                  .search = round_is_due()};
    const Stopwatch waiting;
    if (!orders.finished && !orders.search && !batch) {
      if (!batches)
        batches.emplace(
            BatchLoader(*source_->episodes, source_->sampling, source_->first_model, team_),
            progress_.step, sampling_threads());
      watched("making demonstrations", [&] { batch = batches->next(); }, true);
    }
    tally_.waiting += waiting.seconds();
    orders.has_batch = batch.has_value();
    orders = team_.agree(orders);
    if (orders.finished || orders.stop) return orders.finished;
    // Each peer updates its own copy, and only the same arithmetic keeps those equal.
    if (orders.compare_weights && team_.count() > 1) {
      team_.check_same(std::to_string(checksum(trainer_->weights())),
                       "drifted from rank 0's weights; resume on machines of one kind, with the "
                       "same --threads on each");
    }
    if (orders.search) {
      batches.reset();  // Those drawn ahead are of the plans from before the round.
      batch.reset();
      search_a_round();
    }
    if (orders.search || !orders.has_batch) continue;
    const auto step = [&] { take_step(*batch, orders.learning_rate); };
    // A peer that dropped its step would leave the others waiting.
    team_.count() > 1 ? step() : void(watched("", step, true));
    batch.reset();
    if (folder_ && !stop_) look_after_run();
  }
}

void Run::take_step(const Batch& batch, double learning_rate) {
  trainer_->step(batch, progress_.step, learning_rate);
  ++progress_.step;
  if (++unread_steps_ < lead_) return;
  read_results();
  // The lead is what a stop or the end of the time would have to wait for.
  if (recipe_.graph)
    lead_ = since_lead_.seconds() < kLeadSeconds ? 2 * lead_ : std::max(1, lead_ / 2);
  since_lead_ = {};
}

void Run::read_results() {
  if (unread_steps_ == 0) return;
  std::int64_t step = progress_.step - std::exchange(unread_steps_, 0);
  for (const StepResult& result : trainer_->take_results()) {
    if (step++ == 0 && options_.start_from == nullptr) first_loss_ = result.loss;
    if (!std::isfinite(result.loss)) {
      fail(
          "the loss is {} at step {}, so training stops and any checkpoint stays; try a lower "
          "learning_rate",
          result.loss, step);
    }
    ++tally_.steps;
    tally_.loss += result.loss;
    tally_.accuracy += result.accuracy;
  }
  progress_.loss = tally_.loss / tally_.steps;
  progress_.accuracy = tally_.accuracy / tally_.steps;
}

/// One is enough for a CPU. With none, each batch is drawn when it is needed.
int Run::sampling_threads() const {
  if (!options_.samples_ahead) return 0;
  return recipe_.graph && source_->episodes->serves_threads()
             ? std::clamp(threads_ - 1, 1, kMostSamplers)
             : 1;
}

Outcome train(const Domain& given, const Recipe& recipe, const RunOptions& options) {
  const RunInputs inputs(options);
  const std::shared_ptr<const Domain> recoded = encoding_to_go_on_with(given, inputs);
  const Domain& domain = recoded ? *recoded : given;
  const std::string_view first_work = recipe.teacher == Teacher::self
                                          ? "preparing the instances"
                                          : "waiting for the first demonstration";
  return Run(recipe, inputs).train(first_work, [&] {
    return TrainingSource(domain, recipe, inputs.options);
  });
}

Outcome train(const Dataset& data, const Recipe& recipe, const RunOptions& options) {
  const RunInputs inputs(options);
  return Run(recipe, inputs).train("measuring the data", [&] {
    return TrainingSource(data, recipe, inputs.options, inputs.of_version_1);
  });
}

Outcome train(const Trajectories& trajectories, const Recipe& recipe, const RunOptions& options) {
  return train(Dataset::view(trajectories), recipe, options);
}

}  // namespace crtr
