#include "train/subject.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "crtr/evaluate.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "io/packing.h"
#include "train/design.h"
#include "train/learners/lesson.h"

namespace crtr {
namespace {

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

/// A value that only trembles, such as the angle of an object that is held fast, would be magnified
/// thousands of times, and drown the others as soon as it did move. It gets their scale instead.
void calm_jitter(std::vector<float>& scales) {
  constexpr float kTimesTheUsual = 50;
  // A thousandth of a metre or a radian.
  constexpr float kLeastOfJitter = 1000;
  std::vector<float> varying = scales;
  if (std::erase(varying, 0) == scales.size()) return;
  // Most of the values may tremble.
  const float usual = progress::quantile(varying, 0.25);
  for (float& scale : scales) {
    if (scale > std::max(kTimesTheUsual * usual, kLeastOfJitter)) scale = usual;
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

/// Of the problems alone, since their file may move or be renamed.
std::uint32_t checksum_of(std::span<const Instance> instances) {
  std::uint32_t crc = 0;
  for (const Instance& instance : instances) crc = crc32c(packed(instance.problem), crc);
  return crc;
}

void fit_to_data(const progress::Survey& survey, Recipe& recipe) {
  // Noise fills the room between the episodes, so that the network cannot learn them by heart.
  constexpr double kNoisePerSpacing = 1.5;
  constexpr double kMostNoise = 1;
  constexpr double kGapPerLength = 0.3;
  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
  if (recipe.noise_from_data)
    recipe.noise = rounded(std::min(kNoisePerSpacing * survey.spacing(), kMostNoise));
  if (recipe.discount_from_data)
    recipe.discount = rounded(1 - 1 / std::clamp(kGapPerLength * survey.usual_length(), 2.0, 1e4));
}

void take_start(const RunOptions& options, Subject& subject) {
  if (options.start_from == nullptr) return;
  start_from(*options.start_from, subject.first_model);
  subject.name += fmt::format(", from weights {:08x}", checksum(options.start_from->tensors));
}

}  // namespace

Subject::Subject(const Domain& rules, const Recipe& recipe, const RunOptions& options)
    : name(rules.spec()), domain(&rules), sampling(recipe) {
  if (recipe.teacher == Teacher::self) {
    auto own = std::make_unique<SelfTeacher>(rules, recipe, options.instances);
    for (const Demonstration& given : options.demonstrations) own->start_with(given);
    teacher = own.get();
    episodes = std::move(own);
    name += fmt::format(", instances {:08x}", checksum_of(teacher->instances()));
  } else {
    if (!options.instances.empty()) fail("instances are for the teacher self, not domain");
    episodes = generated_episodes(rules, recipe, options.demonstrations);
  }
  first_model = design_model(recipe, *episodes, domain);
  if (!first_model.rules.empty())
    name += fmt::format(" with rules {:08x}", crc32c(first_model.rules));
  if (!options.demonstrations.empty() && teacher == nullptr)
    name += fmt::format(", given plans {:08x}", crc32c(packed(options.demonstrations)));
  take_start(options, *this);
}

Subject::Subject(const Dataset& data, const Recipe& recipe, const RunOptions& options)
    : sampling(recipe) {
  if (const std::string_view part = make_lesson(recipe)->needs_rules_for(); !part.empty())
    fail("{} needs a domain's rules, so it cannot learn from --data", part);
  if (!options.demonstrations.empty()) fail("given plans need a domain's rules");
  if (recipe.teacher == Teacher::self || !options.instances.empty())
    fail("teaching itself needs a domain's rules, which --data does not give");
  std::vector<std::size_t> usable;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    if (data.length(episode) > 1) usable.push_back(episode);
  }
  if (usable.empty()) fail("no episode has two steps or more");
  Rng(recipe.seed, Stream::validation).shuffle(usable);
  const auto share = std::lround(recipe.holdout * static_cast<double>(usable.size()));
  const auto held =
      std::min(std::max<long>(share, recipe.holdout > 0 ? 1 : 0), std::ssize(usable) - 1);
  std::vector<std::size_t> unseen(usable.end() - held, usable.end());
  usable.erase(usable.end() - held, usable.end());
  held_out = load_first(data, unseen, recipe.validation_count);
  std::ranges::sort(unseen);

  const Dataset& training = trained_on.emplace(data.select(usable));
  episodes = stored_episodes(training);
  first_model = design_model(recipe, *episodes, nullptr);
  first_model.data_checksum = checksum(data);
  first_model.features = data.features();
  if (data.provenance() != nullptr) first_model.reading = data.provenance()->reading;
  first_model.held_out = std::move(unseen);
  if (!data.layout().categorical()) measure_features(training, first_model.tensors);
  if (!data.layout().categorical() && recipe.timing > 0)
    calm_jitter(first_model.tensors.at("input.scale").values);
  name = fmt::format("data with checksum {:08x}", first_model.data_checksum);
  take_start(options, *this);
  if (data.layout().categorical()) return;
  progress::Survey sample(first_model, training);
  fit_to_data(sample, sampling);
  first_model.recipe = sampling.to_toml();
  if (!progress::takes_reference(first_model.architecture)) return;
  const progress::Survey& kept = survey.emplace(std::move(sample));
  if (recipe.timing == 0) return;
  // The loss on timing would teach that a failure's last step is the goal.
  const Dataset successes = kept.without_failures(training);
  set_aside = training.count() - successes.count();
  episodes = stored_episodes(successes);
}

std::uint32_t checksum(const Tensors& tensors) {
  std::uint32_t crc = 0;
  for (const auto& [name, tensor] : tensors) crc = crc32c(bytes_of<float>(tensor.values), crc);
  return crc;
}

}  // namespace crtr
