#pragma once

#include "data/decide/step_store.h"

namespace crtr::data {

/// What the values themselves show, once all are read. Episode e spans [starts[e], starts[e + 1]).
class Inspection {
 public:
  enum class Timing : std::uint8_t {
    none,
    one_way,  ///< It never turns back within an episode.
    perhaps,  ///< Unevenly, but at the same pace in every episode.
    counts,   ///< It only counts time.
  };

  /// Looks at a sample of the steps. Both arguments must outlive it.
  Inspection(const StepStore& store, std::span<const std::size_t> starts);

  bool varies(std::size_t column) const { return summaries_[column].range > 0; }
  double range(std::size_t column) const { return summaries_[column].range; }
  /// From one step to the next, on average.
  double usual_change(std::size_t column) const { return summaries_[column].usual_change; }
  /// The same without the few changes that are far greater.
  double calm_change(std::size_t column) const { return summaries_[column].calm_change; }
  /// Unlike a switch or a goal, which change all at once.
  bool moves_often(std::size_t column) const { return summaries_[column].moves_often; }

  bool falls(std::size_t column) const { return value(0, column, true) < value(0, column); }
  Timing timing(std::size_t column) const;
  /// Whether it never turns back, and is of the size of today's date in seconds or their parts.
  bool counts_from_1970(std::size_t column) const;
  /// Whether it is a steady count that starts over at a round number, as parts of a second do.
  bool counts_round(std::size_t column) const;
  /// Whether it rises steadily, except where it drops by far more at once.
  bool starts_over(std::size_t column) const;
  /// Whether its pace differs between episodes, and between their halves, only as jitter would make
  /// it.
  bool only_jitters(std::size_t column) const;
  /// Whether every episode starts at the same value, or each has values of its own.
  bool starts_as_a_clock(std::size_t column) const;

  /// What to subtract so that a float can hold the column's changes, or 0.
  double origin(std::size_t column) const;

 private:
  struct Place {
    std::size_t episode;
    std::size_t step;
  };
  struct Summary {
    double range = 0;
    double usual_change = 0;
    double calm_change = 0;
    bool moves_often = false;
  };

  /// In the sampled step, or the one after it.
  double value(std::size_t sample, std::size_t column, bool after = false) const {
    return values_[(2 * sample + (after ? 1 : 0)) * store_.width() + column];
  }
  double change(std::size_t sample, std::size_t column) const {
    return value(sample, column, true) - value(sample, column);
  }
  std::size_t length(std::size_t episode) const { return starts_[episode + 1] - starts_[episode]; }
  /// The samples of each episode, as the first and one past the last.
  std::vector<std::pair<std::size_t, std::size_t>> by_episode() const;
  bool keeps_pace(std::size_t column) const;

  const StepStore& store_;
  std::span<const std::size_t> starts_;
  std::vector<Place> samples_;
  std::vector<double> values_;
  std::vector<Summary> summaries_;
};

}  // namespace crtr::data
