#include "train/validator.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/fail.h"
#include "core/watch.h"
#include "crtr/evaluate.h"
#include "crtr/solver.h"
#include "progress/comparison.h"

namespace crtr {
namespace {

constexpr double kTolerableInt8Loss = 0.01;
/// There are few held-out instances, and the last model has learnt the most.
constexpr double kClearlyCheaper = 0.9;

bool is_solved(const Result& result) { return result.status == Status::solved; }

/// The solve rate, and less than one instance's worth more for cheap plans. By the logarithms of
/// the costs, a small instance counts as much as a large one.
double score_by_cost(std::span<const Result> results, double share_of_cost = 1) {
  double solved = 0;
  double logarithms = 0;
  for (const Result& result : results | std::views::filter(is_solved)) {
    ++solved;
    const Cost loss = result.loss();
    // A gain counts as a cost below 1.
    logarithms += std::log1p(share_of_cost * (!result.appraisal ? loss
                                              : loss < 0        ? 1 / (1 - loss)
                                                                : 1 + loss));
  }
  if (solved == 0) return 0;
  return (solved + 1 / (2 + logarithms / solved)) / static_cast<double>(results.size());
}

}  // namespace

Validator::Validator(const TrainingSource& source, const Recipe& recipe, int threads,
                     std::span<const Instance> given)
    : source_(source), recipe_(recipe), threads_(threads), calibration_set_(source.held_out) {
  std::ranges::copy_if(given, std::back_inserter(given_),
                       [](const Instance& each) { return each.error.empty(); });
  are_held_out_ = source.teacher != nullptr && source.teacher->layout().of_terms &&
                  !source.teacher->held_out().empty();
  if (are_held_out_) {
    given_.clear();
    for (const std::size_t index : source.teacher->held_out())
      given_.push_back(source.teacher->instances()[index]);
  }
  if (source.domain != nullptr && given.empty() && !recipe.validation_parameters.empty())
    easier_domain_ = domain_of(source.first_model, recipe.validation_parameters);
}

Instance Validator::instance(std::size_t index) const {
  if (!given_.empty())
    return given_[index * std::max<std::size_t>(1, given_.size() / recipe_.validation_count) %
                  given_.size()];
  return {.problem = generate_problem(domain_to_solve(), index, recipe_.seed, Stream::validation)};
}

void Validator::keep(const Demonstration& demonstration, std::size_t index) {
  const Features& features =
      source_.teacher != nullptr ? source_.teacher->canvas() : *source_.domain;
  const auto& [problem, plan] = demonstration;
  if (features.layout(problem) != source_.episodes->layout())
    fail("demonstrations must all have the same layout");
  // A sum of terms has an offset in each problem, so its distances compare only within one.
  if (source_.episodes->layout().of_terms) {
    longest_plan_ = std::max(longest_plan_, plan.size());
    return;
  }
  if (index < kCalibrationEpisodes) calibration_set_.add(*source_.domain, features, demonstration);
  if (std::cmp_greater_equal(index, recipe_.validation_count)) return;
  longest_plan_ = std::max(longest_plan_, plan.size());
  demonstrated_.steps.layout = features.layout(problem);
  for (const State& state : replay(*source_.domain, problem, plan))
    features.encode(problem, state, demonstrated_.steps.add_cells());
  demonstrated_.end_episode();
}

void Validator::prepare(double seconds) {
  if (source_.domain == nullptr) return;
  const std::size_t count = given_.empty()
                                ? recipe_.validation_count
                                : std::min<std::size_t>(recipe_.validation_count, given_.size());
  run_within(seconds, [&] {
    // A model of stages rates only the states between macros, and in moves already.
    const bool demonstrates = source_.teacher == nullptr && recipe_.search != Algorithm::stages;
    while (!demonstrates && instances_.size() < count)
      instances_.push_back(instance(instances_.size()));
    if (!demonstrates) return;
    for (std::size_t index = 0; index < std::max(count, kCalibrationEpisodes); ++index) {
      check_stop();
      Rng rng(recipe_.seed, Stream::validation, index);
      if (std::max(calibration_set_.episodes().steps.cells.size(),
                   demonstrated_.steps.cells.size()) < kMostValidatedValues)
        keep(source_.domain->demonstrate(rng), index);
      if (index < count) instances_.push_back(instance(index));
    }
  });
}

void Validator::take_latest_plans() {
  if (source_.episodes->layout().of_terms || source_.episodes->layout().of_moves) return;
  calibration_set_ = {};
  demonstrated_ = {};
  std::size_t index = 0;
  for (const Demonstration& plan : source_.teacher->latest_plans(kCalibrationEpisodes)) {
    if (calibration_set_.episodes().steps.cells.size() < kMostValidatedValues) keep(plan, index++);
  }
}

void Validator::calibrate(Model& model, double seconds) const {
  if (source_.survey) model.reference = source_.survey->reference_for(model);
  // A correction is in moves already.
  if (!model.architecture.gives_distance() || model.corrects || model.architecture.input.of_terms)
    return;
  Estimator estimator(model);
  model.calibration = calibration_set_.calibrate(estimator, seconds);
}

std::vector<Result> Validator::solve(const Model& model, Precision precision,
                                     std::span<const Instance> instances, double seconds) const {
  // A beam keeps its width at every move, so a budget that suits one size starves the next.
  const std::int64_t fitted =
      2 * std::max(model.search.width, 100) * static_cast<std::int64_t>(longest_plan_);
  Solver solver(domain_to_solve(), model,
                {.budget = recipe_.validation_budget > 0 ? recipe_.validation_budget : fitted,
                 .shorten = 0,
                 .precision = precision,
                 .threads = threads_});
  std::vector<Result> results;
  run_within(seconds, [&] {
    solver.solve(instances,
                 [&](std::size_t /*index*/, const Result& result) { results.push_back(result); });
  });
  return results;
}

Validation Validator::validate(const Model& model, double seconds, Progress& progress) const {
  const Stopwatch clock;
  progress.spearman = progress.solve_rate = progress.mean_cost = std::nullopt;
  const Trajectories& episodes = source_.domain != nullptr ? demonstrated_ : source_.held_out;
  if (episodes.count() > 0 && model.architecture.gives_distance() && !model.corrects) {
    Estimator estimator(model);
    run_within(instances_.empty() ? seconds : seconds / 2,
               [&] { progress.spearman = mean_spearman(estimator, episodes); });
  }
  progress.progress_spearman.reset();
  if (episodes.count() > 0 && source_.survey) {
    run_within(seconds - clock.seconds(), [&] {
      if (const Dataset compared = compared_episodes(); compared.count() > 0)
        progress.progress_spearman = progress::correlate(model, compared).progress;
    });
  }
  if (source_.domain == nullptr) {
    const bool by_progress = recipe_.timing > 0 && source_.survey;
    return {.score = by_progress ? progress.progress_spearman : progress.spearman};
  }
  if (instances_.empty()) return {};
  Figures figures(0);
  const std::vector<Result> results =
      solve(model, model.precision, instances_, seconds - clock.seconds());
  for (const Result& result : results) figures.add(result);
  if (results.empty()) return {.least_score = 0};
  progress.solve_rate = figures.solved_share();
  progress.mean_cost = figures.mean_cost();
  if (results.size() == instances_.size() && are_held_out_) {
    return {.instances = results.size(),
            .score = score_by_cost(results),
            .score_to_replace = score_by_cost(results, kClearlyCheaper)};
  }
  const bool always_solves = source_.domain->optimises() || recipe_.search == Algorithm::stages;
  if (results.size() == instances_.size())
    return {results.size(), always_solves ? score_by_cost(results) : progress.solve_rate};
  const auto solved = static_cast<double>(std::ranges::count_if(results, is_solved));
  return {.instances = results.size(),
          .least_score = solved / static_cast<double>(instances_.size())};
}

Dataset Validator::compared_episodes() const {
  constexpr std::size_t kMostSteps = 5000;
  return progress::thinned(source_.survey.value().without_failures(source_.validated_on.value()),
                           SIZE_MAX, kMostSteps);
}

std::string Validator::compare_with_baselines(const Model& model, double own,
                                              double seconds) const {
  constexpr double kMargin = 0.005;
  progress::Baselines simple{-1, -1};
  run_within(seconds, [&] {
    simple = progress::baselines(model, &*source_.trained_on, compared_episodes());
  });
  const double best = std::max(simple.ridge, simple.nearest);
  if (best <= own + kMargin) return "";
  return fmt::format(
      "a baseline wins: on the held-out episodes, {} follows time with Spearman {:.3f}, and this "
      "model's progress with {:.3f}; {}",
      simple.ridge > simple.nearest ? "ridge regression" : "the nearest neighbours' time", best,
      own,
      recipe_.timing > 0 ? "try more episodes or more time"
                         : "the recipe progress is made for this");
}

Precision Validator::choose_precision(const Model& model, double seconds) const {
  const int count = recipe_.int8_check;
  if (source_.domain == nullptr || count == 0) return Precision::fp32;
  std::vector<Result> exact;
  std::vector<Result> rounded;
  const bool whole = run_within(seconds, [&] {
    std::vector<Instance> instances;
    while (std::ssize(instances) < count) instances.push_back(instance(instances.size()));
    exact = solve(model, Precision::fp32, instances, HUGE_VAL);
    rounded = solve(model, Precision::int8, instances, HUGE_VAL);
  });
  if (!whole) return Precision::fp32;
  double lost = 0;
  double changed = 1;  // One more than seen, so that a small sample cannot pass by luck.
  for (int i = 0; i < count; ++i) {
    lost += static_cast<int>(is_solved(exact[i])) - static_cast<int>(is_solved(rounded[i]));
    changed += is_solved(exact[i]) != is_solved(rounded[i]) ? 1 : 0;
  }
  // The loss must stay tolerable with a standard error added, in a model that solves something.
  const bool harmless = (lost + std::sqrt(changed)) / count < kTolerableInt8Loss;
  return harmless && std::ranges::any_of(exact, is_solved) ? Precision::int8 : Precision::fp32;
}

}  // namespace crtr
