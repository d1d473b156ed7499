#include "migrate/models.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "crtr/evaluate.h"
#include "crtr/recipe.h"
#include "model/fingerprint.h"
#include "progress/survey.h"
#include "solve/held_out.h"

namespace crtr::migrate {
namespace {

using Episodes = std::vector<std::size_t>;

/// `count` episodes of `data`, with all the others skipped after the first `before`.
Episodes around_gap(const Dataset& data, std::size_t count, std::size_t before) {
  Episodes episodes(count);
  std::iota(episodes.begin(), episodes.end(), 0);
  for (std::size_t i = before; i < count; ++i) episodes[i] += data.count() - count;
  return episodes;
}

/// Where the episodes are that have the model's checksum. How many they were is not stored, but
/// nearly follows from the share that was held out.
std::optional<Episodes> find_by_checksum(const Model& model, const Dataset& data) {
  constexpr double kMostValuesRead = 2e8;
  if (model.data_checksum == checksum(data)) return around_gap(data, data.count(), data.count());
  if (model.held_out.empty() || model.recipe.empty() || data.count() == 0) return std::nullopt;
  const double share = std::max(Recipe::parse(model.recipe, "the model's recipe").holdout, 1e-9);
  const auto held = static_cast<double>(model.held_out.size());
  double values = 0;
  double too_short = 0;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    values += static_cast<double>(data.length(episode) * data.layout().size());
    too_short += data.length(episode) < 2 ? 1 : 0;
  }
  const auto count_near = [&](double count) {
    return static_cast<std::size_t>(std::min(count, static_cast<double>(data.count() - 1)));
  };
  const std::size_t fewest = std::max(std::ranges::max(model.held_out) + 1,
                                      held > 1 ? count_near((held - 0.5) / share) : 0);
  const std::size_t most = count_near((held + 0.5) / share + std::min(too_short, held));
  // Most often the new episodes come last or first, and those places are always tried.
  double read = 0;
  for (std::size_t place = 0; place <= most && (place < 2 || read < kMostValuesRead); ++place) {
    for (std::size_t count = std::max(fewest, place); count <= most; ++count) {
      Episodes episodes = around_gap(data, count, place == 0 ? count : place - 1);
      if (checksum(data.select(episodes)) == model.data_checksum) return episodes;
      read += values;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Fingerprints> restore_fingerprints(const Model& model, const Dataset& data) {
  const std::optional<Episodes> found = find_by_checksum(model, data);
  if (!found) return std::nullopt;
  const Dataset given = data.select(*found);
  Fingerprints restored{.held_out = fingerprints_of(given.select(model.held_out), 0)};
  const std::set<std::size_t> held_out(model.held_out.begin(), model.held_out.end());
  const std::vector<std::uint64_t> all = fingerprints_of(given, 0);
  for (std::size_t episode = 0; episode < all.size(); ++episode) {
    if (given.length(episode) > 1 && !held_out.contains(episode))
      restored.trained_on.push_back(all[episode]);
  }
  return restored;
}

bool has_kept_steps(const Model& model, const Dataset& data) {
  const std::optional<progress::Landmarks> kept = progress::kept_steps(model);
  if (!kept || data.layout() != model.architecture.input) return false;
  const progress::Sketch sketch(model);
  const progress::Points lasts = sketch.of_ends(data);
  constexpr std::size_t kEach = progress::Landmarks::kStepsEach;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    for (std::size_t row = 0; row < kept->points.count(); row += kEach) {
      if (!std::ranges::equal(lasts[episode], kept->points[row + kEach - 1])) continue;
      const progress::Points own =
          sketch.of(progress::thinned(data.select({&episode, 1}), 1, kEach), 0);
      if (std::ranges::equal(own[own.count() / 2], kept->points[row + kEach / 2])) return true;
    }
  }
  return false;
}

Model with_reference(Model model, const Dataset& data) {
  if (!model.reference.empty() || !progress::takes_reference(model.architecture)) return model;
  if (const auto known = recognise(model, data); known && !known->trained_on.empty())
    model.reference = progress::Survey(model, data.select(known->trained_on)).reference_for(model);
  return model;
}

}  // namespace crtr::migrate
