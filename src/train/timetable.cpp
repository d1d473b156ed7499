#include "train/timetable.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/fail.h"
#include "core/watch.h"

namespace crtr {
namespace {

constexpr std::int64_t kFirstValidationStep = 32;
constexpr double kLongestValidationGap = 30;
/// A timed run trains at least this many times longer than it validates.
constexpr double kTrainingPerValidation = 20;
constexpr double kShareAllowed = 0.1;
/// So that even a run of a second or less gets as far as its first step.
constexpr double kGraceSeconds = 1;
constexpr double kLeastSecondsAllowed = 0.25;
/// The last validation gets this many times what the one before it took.
constexpr double kTimesTheLatest = 3;
/// For what follows the last validation, such as writing the model.
constexpr double kSecondsToFinish = 0.5;
/// A timed run that teaches itself has about so many cycles of search and training.
constexpr double kRounds = 60;
constexpr double kShortestCycle = 0.4;
constexpr double kLongestCycle = 40;
constexpr double kShortestComparison = 0.1;

double comparison_in_run_of(double seconds) {
  return std::clamp(seconds / 20, kShortestComparison, 30.0);
}

}  // namespace

Timetable::Timetable(const Recipe& recipe, const RunOptions& options)
    : recipe_(recipe),
      set_up_is_extra_(options.set_up_is_extra),
      earlier_seconds_(options.reading_seconds),
      reserve_(full_allowance()) {}

void Timetable::before_start(std::string_view what, const std::function<void()>& work) const {
  if (set_up_is_extra_ || recipe_.steps > 0 || recipe_.minutes == 0) return work();
  const auto is_late = [&] { return seconds() >= std::max(span(), kGraceSeconds); };
  if (run_until(is_late, work) && !is_late()) return;
  fail(
      "the time was up after {:.1f} s, while still {}, so nothing was trained or written; give "
      "more --minutes",
      seconds(), what);
}

void Timetable::start(double earlier_seconds, double earlier_extra_seconds) {
  extra_seconds_ = set_up_is_extra_ ? seconds() : 0;
  if (recipe_.steps == 0 && recipe_.minutes > 0) share_of_set_up_ = counted_seconds() / span();
  earlier_seconds_ += earlier_seconds;
  extra_seconds_ += earlier_extra_seconds;
  since_start_ = {};
  next_validation_ = seconds() + validation_gap() / 2;
  resumes_late_ = earlier_seconds > 0 && share_done(0) >= 1;
}

double Timetable::share_done(std::int64_t step) const {
  if (recipe_.steps > 0) return static_cast<double>(step) / static_cast<double>(recipe_.steps);
  return deadline() > reserve_ ? counted_seconds() / (deadline() - reserve_) : 1;
}

double Timetable::seconds_left(std::int64_t step) const {
  if (recipe_.steps == 0) return std::max(0.0, span() - counted_seconds());
  const double done = std::min(share_done(step), 1.0);
  return done > 0 ? counted_seconds() * (1 - done) / done : 0;
}

bool Timetable::is_finished(std::int64_t step) const {
  return share_done(step) >= 1 &&
         (step > 0 || recipe_.minutes == 0 || since_start_.seconds() >= kGraceSeconds);
}

double Timetable::learning_rate(std::int64_t step) const {
  const double warmth = std::min(1.0, static_cast<double>(step + 1) / (recipe_.warmup + 1));
  const double left =
      recipe_.schedule == Schedule::linear ? std::max(0.0, 1 - share_done(step)) : 1;
  return recipe_.learning_rate * warmth * left;
}

double Timetable::full_allowance() const {
  if (recipe_.steps > 0) return HUGE_VAL;
  return std::max(kShareAllowed * span(), std::clamp(span() / 5, kLeastSecondsAllowed, 1.0));
}

double Timetable::allowance() const {
  // Hurrying would replace the model of a run that had ended with a worse calibrated one.
  if (recipe_.steps > 0 || resumes_late_) return full_allowance();
  return std::clamp(deadline() - counted_seconds(), kLeastSecondsAllowed, full_allowance());
}

double Timetable::validation_gap() const { return std::min(kLongestValidationGap, span() / 15); }

bool Timetable::validation_is_due(std::int64_t step) const {
  // A validation is skipped if the final one would soon repeat it.
  if (recipe_.steps == 0) return seconds() >= next_validation_ && share_done(step) < 0.95;
  if (step >= recipe_.steps) return false;
  if (step >= recipe_.validate_every) return step % recipe_.validate_every == 0;
  return step >= kFirstValidationStep && std::has_single_bit(static_cast<std::uint64_t>(step));
}

void Timetable::note_validation(double took_seconds) {
  next_validation_ = seconds() + std::max(validation_gap(), kTrainingPerValidation * took_seconds);
  // The last one also searches the instances of the int8 check, twice.
  const double searches = 1 + 2.0 * recipe_.int8_check / recipe_.validation_count;
  reserve_ =
      std::min(full_allowance(), kTimesTheLatest * took_seconds * searches + kSecondsToFinish);
}

void Timetable::leave_time_to_compare() { kept_to_compare_ = comparison_in_run_of(span()); }

double Timetable::seconds_to_compare() const {
  if (recipe_.steps > 0) return comparison_in_run_of(seconds());
  if (resumes_late_) return kept_to_compare_;
  return std::clamp(span() - counted_seconds(), kShortestComparison, kept_to_compare_);
}

double Timetable::round_seconds() const {
  if (recipe_.steps > 0) return HUGE_VAL;
  return std::clamp(span() / kRounds, kShortestCycle, kLongestCycle) * recipe_.search_share;
}

double Timetable::seconds_to_search() const {
  if (recipe_.steps > 0) return HUGE_VAL;
  return std::max(deadline() - reserve_ - counted_seconds(),
                  kGraceSeconds - since_start_.seconds());
}

bool Timetable::round_is_due(std::int64_t step, std::int64_t last_round_step) const {
  if (recipe_.steps > 0) return step >= last_round_step + recipe_.round_steps;
  return step > last_round_step && seconds() >= next_round_;
}

void Timetable::note_round(double took_seconds) {
  next_round_ =
      seconds() + std::min(took_seconds, 2 * round_seconds()) * (1 / recipe_.search_share - 1);
}

}  // namespace crtr
