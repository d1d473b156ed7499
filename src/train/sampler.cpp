#include "train/sampler.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/fail.h"

namespace crtr {
namespace {

std::size_t draw_extra_negative(ExtraNegative kind, std::size_t length, std::size_t now, Rng& rng) {
  if (kind == ExtraNegative::first) return 0;
  if (kind == ExtraNegative::last) return length - 1;
  return rng.below(kind == ExtraNegative::earlier ? std::max<std::size_t>(now, 1) : length);
}

void add_policy(const Episode& episode, Rng& rng, Batch& batch) {
  const std::size_t time = rng.below(episode.plan().size());
  episode.observe(time, batch.inputs);
  batch.labels.push_back(episode.plan()[time]);
}

/// Mean 0 and variance 1, and near enough to normal for noise: the sum of four uniform numbers.
float draw_noise(Rng& rng) {
  const std::uint64_t bits = rng.next();
  const std::uint64_t sum =
      (bits & 0xffff) + ((bits >> 16) & 0xffff) + ((bits >> 32) & 0xffff) + (bits >> 48);
  return (static_cast<float>(sum) / 0xffff - 2) * std::numbers::sqrt3_v<float>;
}

}  // namespace

Pair draw_pair(std::size_t length, const Recipe& recipe, Rng& rng) {
  const std::size_t now = rng.below(length - recipe.min_gap);
  if (rng.chance(recipe.goal_share)) return {now, length - 1};
  const auto room = static_cast<double>(length - 1 - now - recipe.min_gap);
  const double mass =
      recipe.gap_rule == GapRule::clip ? 1 : 1 - std::pow(recipe.discount, room + 1);
  const double more = std::log1p(-mass * rng.uniform()) / std::log(recipe.discount);
  return {now, now + recipe.min_gap + static_cast<std::size_t>(std::min(more, room))};
}

Sampler::Sampler(EpisodeSource& source, Recipe recipe, const Model& model, const Peers& peers)
    : source_(source),
      recipe_(std::move(recipe)),
      architecture_(model.architecture),
      rank_(peers.rank()),
      ranks_(peers.count()) {
  if (architecture_.input.categorical()) return;
  mean_ = model.tensors.at("input.mean").values;
  scale_ = model.tensors.at("input.scale").values;
}

Batch Sampler::sample(std::int64_t step) {
  Batch batch;
  for (Observations* list : {&batch.inputs, &batch.children, &futures_, &extras_, &siblings_})
    list->reset(architecture_.input);
  Observations goals{architecture_.input};
  const bool uses_goal = architecture_.head == Head::embedding && recipe_.uses_goal();
  std::shared_ptr<const Episode> episode;
  const int share = recipe_.batch / ranks_;
  for (int slot = rank_ * share; slot < (rank_ + 1) * share; ++slot) {
    Rng rng(recipe_.seed, Stream::batches, step, slot);
    if (slot % recipe_.pairs_per_trajectory() == 0) {
      episode = source_.draw(step, rng);
      if (uses_goal) episode->observe(episode->length() - 1, goals);
    }
    switch (architecture_.head) {
      case Head::embedding:
        add_contrastive(*episode, rng, batch);
        break;
      case Head::classifier:
        add_supervised(*episode, rng, batch);
        break;
      case Head::value:
        add_value_iteration(*episode, step, rng, batch);
        break;
      case Head::policy:
        add_policy(*episode, rng, batch);
        break;
    }
  }
  Rng noise(recipe_.seed, Stream::batches, step, recipe_.batch);
  for (Observations* list : {&batch.inputs, &futures_, &extras_, &goals})
    standardise(noise, list->values);
  batch.inputs.append(futures_, 0, futures_.count());
  batch.inputs.append(extras_, 0, extras_.count());
  batch.inputs.append(siblings_, 0, siblings_.count());
  batch.inputs.append(goals, 0, goals.count());
  for (const Observations* list : {&batch.inputs, &batch.children}) {
    if (!list->cells.empty() && std::ranges::max(list->cells) >= list->layout.categories) {
      fail("a cell is {}, and the layout has only {} categories", std::ranges::max(list->cells),
           list->layout.categories);
    }
  }
  return batch;
}

void Sampler::add_contrastive(const Episode& episode, Rng& rng, Batch& batch) {
  const auto [now, later] = draw_pair(episode.length(), recipe_, rng);
  episode.observe(now, batch.inputs);
  episode.observe(later, futures_);
  if (recipe_.ranking > 0)
    batch.labels.insert(batch.labels.end(),
                        {static_cast<std::int64_t>(now), static_cast<std::int64_t>(later)});
  if (recipe_.siblings > 0) {
    add_siblings(episode, now, rng, batch);
    add_siblings(episode, later, rng, batch);
  }
  if (recipe_.extra_negative == ExtraNegative::none) return;
  episode.observe(draw_extra_negative(recipe_.extra_negative, episode.length(), now, rng), extras_);
}

void Sampler::add_siblings(const Episode& episode, std::size_t time, Rng& rng, Batch& batch) {
  std::size_t number = siblings_.count();
  episode.add_siblings(time, recipe_.most_siblings, rng, siblings_);
  for (int place = 0; place < recipe_.most_siblings; ++place) {
    batch.siblings.push_back(number < siblings_.count() ? static_cast<std::int64_t>(++number) : 0);
  }
}

void Sampler::add_supervised(const Episode& episode, Rng& rng, Batch& batch) const {
  const std::size_t one = rng.below(episode.length());
  const std::size_t other =
      rng.chance(recipe_.goal_share) ? episode.length() - 1 : rng.below(episode.length());
  const auto [now, later] = std::minmax(one, other);
  episode.observe(now, batch.inputs);
  episode.observe(later, batch.inputs);
  batch.labels.push_back(
      std::min<std::int64_t>(static_cast<std::int64_t>(later - now), architecture_.outputs - 1));
}

void Sampler::add_value_iteration(const Episode& episode, std::int64_t step, Rng& rng,
                                  Batch& batch) const {
  // Values spread by one move per target update, so deeper states would have nothing to learn from.
  const std::size_t depths =
      std::min<std::size_t>(episode.length(), 3 + step / recipe_.target_every);
  const std::size_t time = episode.length() - 1 - rng.below(depths);
  const std::int64_t slot = std::ssize(batch.labels);
  episode.observe(time, batch.inputs);
  batch.labels.push_back(episode.look_ahead(time, batch.children));
  batch.parents.resize(batch.children.count(), slot);
}

/// Skips the noise of the other ranks' values, so that each value gets what it would in one
/// process.
void Sampler::standardise(Rng& rng, std::vector<float>& values) const {
  rng.skip(rank_ * values.size());
  const auto noise = static_cast<float>(recipe_.noise);
  for (std::size_t first = 0; first < values.size(); first += mean_.size()) {
    for (std::size_t i = 0; i < mean_.size(); ++i) {
      values[first + i] = (values[first + i] - mean_[i]) * scale_[i] + noise * draw_noise(rng);
    }
  }
  rng.skip((ranks_ - 1 - rank_) * values.size());
}

}  // namespace crtr
