#pragma once

#include "core/stopwatch.h"
#include "crtr/train.h"

namespace crtr {

/// A run's clock: how far it has come, and what is due. Under `steps`, nothing that the weights or
/// the validation depend on looks at the time.
class Timetable {
 public:
  /// The clock runs from now, with the time of reading on it.
  Timetable(const Recipe& recipe, const RunOptions& options);

  /// Does `work`, which comes before any step. Throws Error if the time is up during that.
  void before_start(std::string_view what, const std::function<void()>& work) const;
  /// Ends the set-up, and adds the time of earlier processes.
  void start(double earlier_seconds, double earlier_extra_seconds);
  double seconds() const { return earlier_seconds_ + clock_.seconds(); }
  /// Those of set-up that the recipe's minutes do not count.
  double extra_seconds() const { return extra_seconds_; }
  /// Of the recipe's minutes, in this process.
  double share_of_set_up() const { return share_of_set_up_; }
  double seconds_left(std::int64_t step) const;
  /// Whether the steps must end, which under `minutes` leaves time for the last validation.
  bool is_finished(std::int64_t step) const;
  /// Whether to give up `step`, or the wait for its batch.
  bool is_too_late(std::int64_t step) const { return recipe_.steps == 0 && is_finished(step); }
  double learning_rate(std::int64_t step) const;

  /// The most that making instances to validate on may take.
  double seconds_to_prepare() const { return set_up_is_extra_ ? full_allowance() : allowance(); }
  /// The most that a validation may take from now.
  double allowance() const;
  bool validation_is_due(std::int64_t step) const;
  void note_validation(double took_seconds);

  /// For a run that ends by comparing its model with learning off.
  void leave_time_to_compare();
  double seconds_to_compare() const;

  /// How long a round of search lasts, where the run teaches itself. Infinite under `steps`.
  double round_seconds() const;
  /// Until the steps must end. Likewise infinite.
  double seconds_to_search() const;
  bool round_is_due(std::int64_t step, std::int64_t last_round_step) const;
  void note_round(double took_seconds);

 private:
  double span() const { return 60 * recipe_.minutes; }
  /// When the last validation must be over.
  double deadline() const { return span() - kept_to_compare_; }
  double counted_seconds() const { return seconds() - extra_seconds_; }
  double share_done(std::int64_t step) const;
  double full_allowance() const;
  double validation_gap() const;

  const Recipe& recipe_;
  bool set_up_is_extra_;
  Stopwatch clock_;
  Stopwatch since_start_;
  double earlier_seconds_;
  double extra_seconds_ = 0;
  double share_of_set_up_ = 0;
  double reserve_;  ///< For the last validation.
  double kept_to_compare_ = 0;
  bool resumes_late_ = false;
  double next_validation_ = 0;
  double next_round_ = 0;
};

}  // namespace crtr
