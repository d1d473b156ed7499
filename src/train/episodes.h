#pragma once

#include <memory>

#include "crtr/dataset.h"
#include "crtr/domain.h"
#include "crtr/recipe.h"

namespace crtr {

/// One training trajectory.
class Episode {
 public:
  virtual ~Episode() = default;

  virtual std::size_t length() const = 0;
  virtual void observe(std::size_t time, Observations& out) const = 0;
  /// From `time` to the end, in moves of the usual cost.
  virtual double cost_left(std::size_t time) const {
    return static_cast<double>(length() - 1 - time);
  }
  /// What the model's distance is added to: 0 unless it learns a correction.
  virtual double baseline(std::size_t /*time*/) const { return 0; }
  /// A step at which the search that found it was held up, the more likely the longer that lasted.
  virtual std::optional<std::size_t> draw_hold_up(Rng& /*rng*/) const { return std::nullopt; }
  /// The cost of the cheapest way from `time` to a goal in one move or none, or -1. Adds the
  /// children that might lead to a cheaper one to `out`, and their moves' costs to `costs`. Needs
  /// rules.
  virtual Cost look_ahead(std::size_t time, Observations& out, std::vector<Cost>& costs) const;
  /// Adds up to `most` states that the step into `time` could have reached instead, and how much
  /// more it would have cost to reach each, in usual moves, plus how much higher its baseline
  /// is. Needs rules.
  virtual void add_siblings(std::size_t time, int most, Rng& rng, Observations& out,
                            std::vector<double>& extra_costs) const;
  /// Adds the states of some moves at one depth, each move's place among its siblings, and how much
  /// more than its estimate each cost in the end. It may have none.
  virtual void add_cousins(Rng& /*rng*/, Observations& /*out*/,
                           std::vector<std::int64_t>& /*places*/,
                           std::vector<double>& /*costs*/) const {}
  /// The moves that led from each state to the next. Needs rules.
  virtual const Plan& plan() const;
};

class EpisodeSource {
 public:
  virtual ~EpisodeSource() = default;

  virtual Layout layout() const = 0;
  /// Needs rules.
  virtual int move_count() const;
  /// Depends only on `step` and `rng`, never on earlier calls.
  virtual std::shared_ptr<const Episode> draw(std::int64_t step, Rng& rng) = 0;
  /// Whether several threads may draw at once.
  virtual bool serves_threads() const { return false; }
};

/// Demonstrations made on demand, and in the recipe's share those that are `given`. The domain and
/// those must outlive the source.
std::unique_ptr<EpisodeSource> generated_episodes(const Domain& domain, const Recipe& recipe,
                                                  std::span<const Demonstration> given = {});
std::unique_ptr<EpisodeSource> stored_episodes(Dataset data);

}  // namespace crtr
