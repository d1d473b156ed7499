#include "train/subject.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "crtr/evaluate.h"
#include "io/checksum.h"
#include "train/design.h"

namespace crtr {
namespace {

constexpr double kTolerableInt8Loss = 0.01;

/// Validation keeps its episodes in memory, so beyond the first it takes no more values than this.
constexpr std::size_t kMostValidatedValues = 1 << 24;

/// Stores each feature's mean and reciprocal standard deviation.
void measure_features(const Dataset& data, Tensors& tensors) {
  const std::size_t features = data.layout().size();
  std::vector<double> means(features);
  std::vector<double> squares(features);
  double count = 0;
  const auto measure = [&](const Observations& steps) {
    for (std::size_t first = 0; first < steps.values.size(); first += features) {
      const double share = 1 / ++count;
      for (std::size_t i = 0; i < features; ++i) {
        const double value = steps.values[first + i];
        const double surprise = value - means[i];
        means[i] += surprise * share;
        squares[i] += surprise * (value - means[i]);
      }
    }
  };
  for (std::size_t episode = 0; episode < data.count(); ++episode) data.scan(episode, measure);
  for (std::size_t i = 0; i < features; ++i) {
    const double deviation = std::sqrt(squares[i] / count);
    // A feature that varies by no more than rounding is a constant, not a signal to magnify.
    const bool varies = deviation > 1e-7 * std::abs(means[i]) + 1e-30;
    tensors.at("input.mean").values[i] = static_cast<float>(means[i]);
    tensors.at("input.scale").values[i] = varies ? static_cast<float>(1 / deviation) : 0;
  }
}

Trajectories load_first(const Dataset& data, std::span<const std::size_t> episodes,
                        std::size_t most) {
  std::size_t count = 0;
  for (std::size_t values = 0; count < std::min(most, episodes.size()); ++count) {
    values += data.length(episodes[count]) * data.layout().size();
    if (count > 0 && values > kMostValidatedValues) break;
  }
  return data.select(episodes.first(count)).load();
}

}  // namespace

Subject::Subject(const Domain& domain, const Recipe& recipe)
    : recipe_(recipe), domain_(&domain), episodes_(generated_episodes(domain, recipe)) {
  untrained_ = untrained_model(domain, recipe);
  held_out_ =
      generate_trajectories(domain, recipe.validation_count, recipe.seed, Stream::validation);
  if (!recipe.validation_parameters.empty()) {
    easier_domain_ = domain_of(untrained_, recipe.validation_parameters);
  }
}

Subject::Subject(const Dataset& data, const Recipe& recipe) : recipe_(recipe) {
  if (recipe.learner == Learner::deepcubea || recipe.learner == Learner::policy)
    fail("{} needs a domain's rules, so it cannot learn from --data", name_of(recipe.learner));
  if (recipe.siblings > 0) fail("siblings need a domain's rules, so they cannot come from --data");
  std::vector<std::size_t> episodes;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    if (data.length(episode) > 1) episodes.push_back(episode);
  }
  if (episodes.empty()) fail("no episode has two steps or more");
  Rng(recipe.seed, Stream::validation).shuffle(episodes);
  const auto share = std::lround(recipe.holdout * static_cast<double>(episodes.size()));
  const auto held =
      std::min(std::max<long>(share, recipe.holdout > 0 ? 1 : 0), std::ssize(episodes) - 1);
  std::vector<std::size_t> held_out(episodes.end() - held, episodes.end());
  episodes.erase(episodes.end() - held, episodes.end());
  held_out_ = load_first(data, held_out, recipe.validation_count);
  std::ranges::sort(held_out);

  const Dataset training = data.select(episodes);
  episodes_ = stored_episodes(training);
  untrained_ = design_model(recipe, *episodes_, nullptr);
  untrained_.data_checksum = checksum(data);
  untrained_.features = data.features();
  untrained_.held_out = std::move(held_out);
  if (!data.layout().categorical()) measure_features(training, untrained_.tensors);
}

std::string Subject::name() const {
  if (!untrained_.rules.empty())
    return fmt::format("{} with rules {:08x}", untrained_.domain, crc32c(untrained_.rules));
  return domain_ != nullptr ? domain_->spec()
                            : fmt::format("data with checksum {:08x}", untrained_.data_checksum);
}

std::vector<bool> Subject::solve_each(const Model& model, Precision precision, std::size_t count,
                                      int threads) const {
  const Domain& domain = easier_domain_ ? *easier_domain_ : *domain_;
  SearchSettings settings = model.search;
  settings.budget = recipe_.validation_budget;
  settings.shorten = 0;
  std::vector<bool> solved;
  solve(domain, generate_problems(domain, count, recipe_.seed, Stream::validation),
        model_heuristic(domain, model, precision), settings, threads,
        [&](std::size_t /*index*/, const Result& result) {
          solved.push_back(result.status == Status::solved);
        });
  return solved;
}

void Subject::validate(const Model& model, int threads, Progress& progress) const {
  Estimator estimator(model);
  if (held_out_.count() > 0 && model.architecture.head != Head::policy)
    progress.spearman = mean_spearman(estimator, held_out_);
  if (domain_ == nullptr) return;
  const auto solved = std::ranges::count(
      solve_each(model, Precision::fp32, recipe_.validation_count, threads), true);
  progress.solve_rate = static_cast<double>(solved) / recipe_.validation_count;
}

void Subject::calibrate(Model& model) const {
  if (model.architecture.head == Head::policy) return;
  Estimator estimator(model);
  model.calibration = domain_ != nullptr ? crtr::calibrate(estimator, *domain_, recipe_.seed)
                                         : crtr::calibrate(estimator, held_out_);
}

Precision Subject::choose_precision(const Model& model, int threads) const {
  const int count = recipe_.int8_check;
  if (domain_ == nullptr || count == 0) return Precision::fp32;
  const std::vector<bool> exact = solve_each(model, Precision::fp32, count, threads);
  const std::vector<bool> rounded = solve_each(model, Precision::int8, count, threads);
  double lost = 0;
  double changed = 1;  // One more than seen, so that a small sample cannot pass by luck.
  for (int i = 0; i < count; ++i) {
    lost += static_cast<int>(exact[i]) - static_cast<int>(rounded[i]);
    changed += exact[i] != rounded[i] ? 1 : 0;
  }
  // The loss must stay tolerable with a standard error added, in a model that solves something.
  const bool harmless = (lost + std::sqrt(changed)) / count < kTolerableInt8Loss;
  return harmless && std::ranges::count(exact, true) > 0 ? Precision::int8 : Precision::fp32;
}

}  // namespace crtr
