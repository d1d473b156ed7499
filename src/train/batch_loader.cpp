#include "train/batch_loader.h"

#include <algorithm>
#include <numbers>

#include "core/fail.h"
#include "core/watch.h"
#include "encoders/cell_scan.h"

namespace crtr {
namespace {

/// Mean 0 and variance 1, and near enough to normal for noise: the sum of four uniform numbers.
float draw_noise(Rng& rng) {
  const std::uint64_t bits = rng.next();
  const std::uint64_t sum =
      (bits & 0xffff) + ((bits >> 16) & 0xffff) + ((bits >> 32) & 0xffff) + (bits >> 48);
  return (static_cast<float>(sum) / 0xffff - 2) * std::numbers::sqrt3_v<float>;
}

}  // namespace

BatchLoader::BatchLoader(EpisodeSource& source, Recipe recipe, const Model& model,
                         const Peers& peers)
    : source_(source),
      recipe_(std::move(recipe)),
      sampler_(make_sampler(recipe_)),
      architecture_(model.architecture),
      rank_(peers.rank()),
      ranks_(peers.count()) {
  if (architecture_.input.categorical() || architecture_.input.of_moves) return;
  mean_ = model.tensors.at("input.mean").values;
  scale_ = model.tensors.at("input.scale").values;
}

Batch BatchLoader::sample(std::int64_t step) {
  const Observations none{architecture_.input};
  BatchBuilder builder{architecture_, {}, {.inputs = none, .children = none}};
  for (const std::string& name : sampler_->parts()) builder.parts[name] = none;
  std::shared_ptr<const Episode> episode;
  const int share = recipe_.batch / ranks_;
  for (int slot = rank_ * share; slot < (rank_ + 1) * share; ++slot) {
    Rng rng(recipe_.seed, Stream::batches, step, slot);
    if (slot % recipe_.pairs_per_trajectory() == 0) {
      check_stop();
      episode = source_.draw(step, rng);
      sampler_->begin(*episode, builder);
    }
    sampler_->draw(*episode, step, rng, builder);
  }
  Batch batch = std::move(builder.batch);
  std::size_t cells = 0;
  for (const auto& [name, rows] : builder.parts) cells += rows.cells.size();
  batch.inputs.cells.reserve(cells);
  Rng noise(recipe_.seed, Stream::batches, step, recipe_.batch);
  for (const std::string& name : sampler_->parts()) {
    Observations& rows = builder.rows(name);
    if (!mean_.empty()) standardise(noise, rows.values);
    batch.parts[name] = {batch.inputs.count(), rows.count()};
    batch.inputs.append(rows, 0, rows.count());
  }
  for (const Observations* list : {&batch.inputs, &batch.children}) {
    if (!list->cells.empty() && largest_cell(list->cells) >= list->layout.categories) {
      fail("a cell is {}, and the layout has only {} categories", largest_cell(list->cells),
           list->layout.categories);
    }
  }
  return batch;
}

/// Skips the noise of the other ranks' values, so that each value gets what it would in one
/// process.
void BatchLoader::standardise(Rng& rng, std::vector<float>& values) const {
  const bool varies = recipe_.noise_from_data;
  const std::size_t draws =
      values.size() + (varies ? values.size() / std::max<std::size_t>(mean_.size(), 1) : 0);
  rng.skip(rank_ * draws);
  for (std::size_t first = 0; first < values.size(); first += mean_.size()) {
    // Slight noise keeps the network sharp where episodes lie close, and strong noise fills the
    // gaps.
    const auto noise = static_cast<float>(recipe_.noise * (varies ? 2 * rng.uniform() : 1));
    for (std::size_t i = 0; i < mean_.size(); ++i) {
      values[first + i] = (values[first + i] - mean_[i]) * scale_[i] + noise * draw_noise(rng);
    }
  }
  rng.skip((ranks_ - 1 - rank_) * draws);
}

}  // namespace crtr
