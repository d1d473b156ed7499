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
  struct Place {
    std::size_t episode;
    std::size_t step;
  };
  struct Oddities {
    std::vector<Place> jumps;
    std::vector<Place> padding;
  };

  /// Looks at a sample of the steps. Both arguments must outlive it.
  Inspection(const StepStore& store, std::span<const std::size_t> starts);

  bool varies(std::size_t column) const { return summaries_[column].range > 0; }
  bool falls(std::size_t column) const { return value(0, column, true) < value(0, column); }
  Timing timing(std::size_t column) const;
  /// What to subtract so that a float can hold the column's changes, or 0.
  double origin(std::size_t column) const;

  /// Looks at every step, in these columns.
  Oddities find_oddities(std::span<const std::size_t> columns) const;

 private:
  struct Summary {
    double range = 0;
    double usual_change = 0;
  };

  /// In the sampled step, or the one after it.
  double value(std::size_t sample, std::size_t column, bool after = false) const {
    return values_[(2 * sample + (after ? 1 : 0)) * store_.width() + column];
  }
  double change(std::size_t sample, std::size_t column) const {
    return value(sample, column, true) - value(sample, column);
  }
  std::size_t length(std::size_t episode) const { return starts_[episode + 1] - starts_[episode]; }
  bool keeps_pace(std::size_t column) const;

  const StepStore& store_;
  std::span<const std::size_t> starts_;
  std::vector<Place> samples_;
  std::vector<double> values_;
  std::vector<Summary> summaries_;
};

}  // namespace crtr::data
