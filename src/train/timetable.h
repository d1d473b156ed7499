#pragma once

#include "core/stopwatch.h"
#include "crtr/recipe.h"

namespace crtr {

/// A run's clock: how far it has come, and what is due. Under `steps`, nothing that the weights or
/// the validation depend on looks at the time.
class Timetable {
 public:
  explicit Timetable(const Recipe& recipe) : recipe_(recipe) {}

  /// Starts the clock, with the time of an earlier process and of this one's set-up on it.
  void start(double earlier_seconds, double set_up_seconds);
  double seconds() const { return earlier_seconds_ + clock_.seconds(); }
  double share_done(std::int64_t step) const;
  double seconds_left(std::int64_t step) const;
  /// Whether to stop waiting for the batch of `step`.
  bool is_too_late(std::int64_t step) const;
  double learning_rate(std::int64_t step) const;

  /// The most that set-up, or one validation, may take.
  double allowance() const;
  bool validation_is_due(std::int64_t step) const;
  void note_validation(double took_seconds);

  /// How long a round of search lasts, where the run teaches itself. Infinite under `steps`.
  double round_seconds() const;
  bool round_is_due(std::int64_t step, std::int64_t last_round_step) const;
  void note_round(double took_seconds);

 private:
  double validation_gap() const;

  const Recipe& recipe_;
  Stopwatch clock_;
  double earlier_seconds_ = 0;
  double next_validation_ = 0;
  double next_round_ = 0;
};

}  // namespace crtr
