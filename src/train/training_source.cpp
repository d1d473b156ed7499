#include "train/training_source.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/watch.h"
#include "crtr/evaluate.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "io/packing.h"
#include "model/fingerprint.h"
#include "solve/held_out.h"
#include "text/user_names.h"
#include "train/design.h"
#include "train/learners/batch_sampler.h"
#include "train/move_episode.h"
#include "train/split.h"
#include "train/standardisation.h"

namespace crtr {
namespace {

Dataset first_few(const Dataset& data, std::span<const std::size_t> episodes, std::size_t most) {
  std::size_t count = 0;
  for (std::size_t values = 0; count < std::min(most, episodes.size()); ++count) {
    values += data.length(episodes[count]) * data.layout().size();
    if (count > 0 && values > kMostValidatedValues) break;
  }
  return data.select(episodes.first(count));
}

/// Of the problems alone, since their file may move or be renamed.
std::uint32_t checksum_of(std::span<const Instance> instances) {
  std::uint32_t crc = 0;
  for (const Instance& instance : instances) {
    check_stop();
    crc = crc32c(packed(instance.problem), crc);
  }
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

void take_start(const RunOptions& options, TrainingSource& source) {
  if (options.start_from == nullptr) return;
  start_from(*options.start_from, source.first_model);
  source.name += fmt::format(", from weights {:08x}", checksum(options.start_from->tensors));
}

/// The fingerprints of the episodes with these ids. One whose video is lost needs no label.
std::vector<std::uint64_t> labelled(const Dataset& data, std::span<const std::uint64_t> all,
                                    const std::vector<std::string>& ids) {
  std::map<std::string, std::uint64_t> by_id;
  for (std::size_t episode = 0; episode < data.count() && !ids.empty(); ++episode)
    by_id[data.id(episode)] = all[episode];
  std::set<std::uint64_t> found;
  for (const std::string& id : ids) {
    if (by_id.contains(id))
      found.insert(by_id[id]);
    else if (data.provenance() == nullptr ||
             std::ranges::count(data.provenance()->decision.lost, id, &Decision::Remark::name) == 0)
      fail("there is no episode '{}' to label; the ids go from {} to {}", shown_name(id),
           shown_name(data.id(0)), shown_name(data.id(data.count() - 1)));
  }
  return {found.begin(), found.end()};
}

/// Fills in `known`. Whatever the model to start from was trained on counts as trained on,
/// and so does what has a label.
Split split_and_remember(const Dataset& data, const Recipe& recipe, const RunOptions& options,
                         bool of_version_1, Fingerprints& known) {
  const Model* const start = options.start_from;
  std::set<std::uint64_t> learnt;
  if (start != nullptr && !start->fingerprints.trained_on.empty()) {
    known.salt = start->fingerprints.salt;
    learnt.insert(start->fingerprints.trained_on.begin(), start->fingerprints.trained_on.end());
  }
  const std::vector<std::uint64_t> all = fingerprints_of(data, known.salt);
  if (start != nullptr && learnt.empty()) {
    const Acquaintance earlier = recognise(*start, data).value_or(Acquaintance{});
    for (const std::size_t episode : earlier.trained_on) learnt.insert(all[episode]);
  }
  known.good = labelled(data, all, options.labels.good);
  known.bad = labelled(data, all, options.labels.bad);
  for (std::size_t episode = 0; episode < all.size(); ++episode) {
    const bool is_good = std::ranges::binary_search(known.good, all[episode]);
    const bool is_bad = std::ranges::binary_search(known.bad, all[episode]);
    if (is_good && is_bad)
      fail("episode {} is labelled both good and bad", shown_name(data.id(episode)));
    if (is_good || is_bad) learnt.insert(all[episode]);
  }
  Split split =
      of_version_1 ? split_at_random(data, recipe) : split_episodes(data, recipe, all, learnt);
  for (const std::size_t episode : split.training) learnt.insert(all[episode]);
  for (const std::size_t episode : split.held_out) known.held_out.push_back(all[episode]);
  known.trained_on.assign(learnt.begin(), learnt.end());
  return split;
}

}  // namespace

TrainingSource::TrainingSource(const Domain& rules, const Recipe& recipe, const RunOptions& options)
    : name(rules.spec()), domain(&rules), sampling(recipe) {
  if (!options.labels.empty()) fail("labels are for the episodes of a data set");
  if (rules.has_features() && recipe.teacher != Teacher::self)
    fail("a domain with features teaches itself, so it needs the teacher self");
  if (recipe.search == Algorithm::stages &&
      (recipe.teacher != Teacher::rules || recipe.learner == Learner::policy ||
       recipe.learner == Learner::deepcubea))
    fail(
        "the search by stages needs the teacher rules, and a learner other than policy or "
        "deepcubea");
  if (recipe.teacher == Teacher::self) {
    auto own = std::make_unique<SelfTeacher>(rules, recipe, options.instances);
    for (const Demonstration& given : options.demonstrations) own->start_with(given);
    teacher = own.get();
    episodes = std::move(own);
    name += fmt::format(", instances {:08x}", checksum_of(teacher->instances()));
  } else {
    if (!options.instances.empty())
      fail("instances are for the teacher self, not {}", name_of(recipe.teacher));
    episodes = generated_episodes(rules, recipe, options.demonstrations);
  }
  first_model = design_model(recipe, *episodes, domain);
  if (teacher != nullptr && episodes->layout().of_moves)
    measure_moves(rules, teacher->instances(), first_model);
  if (!first_model.rules.empty())
    name += fmt::format(" with rules {:08x}", crc32c(first_model.rules));
  if (!options.demonstrations.empty() && teacher == nullptr)
    name += fmt::format(", given plans {:08x}", crc32c(packed(options.demonstrations)));
  take_start(options, *this);
}

TrainingSource::TrainingSource(const Dataset& data, const Recipe& recipe, const RunOptions& options,
                               bool of_version_1)
    : sampling(recipe) {
  if (const std::string_view part = make_sampler(recipe)->needs_rules_for(); !part.empty())
    fail("{} needs a domain's rules, so it cannot learn from --data", part);
  if (!options.demonstrations.empty()) fail("given plans need a domain's rules");
  if (recipe.teacher == Teacher::self || !options.instances.empty())
    fail("teaching itself needs a domain's rules, which --data does not give");
  const std::uint32_t data_checksum = checksum(data);
  Fingerprints known{static_cast<std::uint32_t>(Rng(recipe.seed + data_checksum).next())};
  Split split = split_and_remember(data, recipe, options, of_version_1, known);
  held_out = validated_on.emplace(first_few(data, split.held_out, recipe.validation_count)).load();
  std::ranges::sort(split.held_out);

  const Dataset& training = trained_on.emplace(data.select(split.training));
  episodes = stored_episodes(training);
  first_model = design_model(recipe, *episodes, nullptr);
  first_model.data_checksum = data_checksum;
  first_model.features = data.features();
  if (data.provenance() != nullptr) first_model.reading = data.provenance()->reading;
  first_model.held_out = split.held_out;
  first_model.fingerprints = std::move(known);
  if (!data.layout().categorical()) {
    measure_features(training, first_model.tensors);
    if (!of_version_1) hide_steps(training, first_model.tensors);
    if (recipe.timing > 0) calm_jitter(first_model.tensors.at("input.scale").values);
  }
  name = fmt::format("data with checksum {:08x}", data_checksum);
  if (split.is_the_files_own)
    name += fmt::format(" and split {:08x}", crc32c(packed(split.held_out)));
  if (!options.labels.empty()) {
    if (!progress::takes_reference(first_model.architecture))
      fail("labels are for a contrastive model of real-valued trajectories");
    const Fingerprints& labels = first_model.fingerprints;
    name += fmt::format(" and labels {:08x}", crc32c(packed(labels.good) + packed(labels.bad)));
  }
  take_start(options, *this);
  if (data.layout().categorical()) return;
  progress::Survey sample(first_model, training);
  fit_to_data(sample, sampling);
  first_model.recipe = sampling.to_toml();
  if (!progress::takes_reference(first_model.architecture)) return;
  const progress::Survey& kept = survey.emplace(std::move(sample));
  if (!recipe.drop_failures && options.labels.bad.empty()) return;
  // The loss on timing would teach that a failure's last step is the goal.
  const Dataset successes =
      recipe.drop_failures
          ? kept.without_failures(training)
          : progress::those_of(training, [&](std::size_t episode) {
              return label_of(training, episode, first_model.fingerprints).value_or(true);
            });
  set_aside = training.count() - successes.count();
  episodes = stored_episodes(successes);
}

std::uint32_t checksum(const Tensors& tensors) {
  std::uint32_t crc = 0;
  for (const auto& [name, tensor] : tensors) crc = crc32c(bytes_of<float>(tensor.values), crc);
  return crc;
}

}  // namespace crtr
