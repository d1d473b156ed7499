#include "train/timetable.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace crtr {
namespace {

constexpr std::int64_t kFirstValidationStep = 32;
constexpr double kLongestValidationGap = 30;
/// A timed run trains at least this many times longer than it validates.
constexpr double kTrainingPerValidation = 20;
constexpr double kShareAllowed = 0.1;
/// So that even a run of a second or two takes a step and is validated.
constexpr double kLeastSecondsAllowed = 1;
/// A timed run that teaches itself has about so many cycles of search and training.
constexpr double kRounds = 60;
constexpr double kShortestCycle = 0.4;
constexpr double kLongestCycle = 40;

}  // namespace

void Timetable::start(double earlier_seconds, double set_up_seconds) {
  clock_ = {};
  const double most = recipe_.steps > 0 ? HUGE_VAL : kShareAllowed * 60 * recipe_.minutes;
  earlier_seconds_ = earlier_seconds + std::min(set_up_seconds, most);
  next_validation_ = seconds() + validation_gap() / 2;
}

double Timetable::share_done(std::int64_t step) const {
  if (recipe_.steps > 0) return static_cast<double>(step) / static_cast<double>(recipe_.steps);
  return recipe_.minutes > 0 ? seconds() / (60 * recipe_.minutes) : 1;
}

double Timetable::seconds_left(std::int64_t step) const {
  if (recipe_.steps == 0) return std::max(0.0, 60 * recipe_.minutes - seconds());
  const double done = std::min(share_done(step), 1.0);
  return done > 0 ? seconds() * (1 - done) / done : 0;
}

bool Timetable::is_too_late(std::int64_t step) const {
  return share_done(step) >= 1 && clock_.seconds() >= kLeastSecondsAllowed;
}

double Timetable::learning_rate(std::int64_t step) const {
  const double warmth = std::min(1.0, static_cast<double>(step + 1) / (recipe_.warmup + 1));
  const double left =
      recipe_.schedule == Schedule::linear ? std::max(0.0, 1 - share_done(step)) : 1;
  return recipe_.learning_rate * warmth * left;
}

double Timetable::allowance() const {
  if (recipe_.steps > 0) return HUGE_VAL;
  return std::max(kLeastSecondsAllowed, kShareAllowed * 60 * recipe_.minutes);
}

double Timetable::validation_gap() const {
  return std::min(kLongestValidationGap, 60 * recipe_.minutes / 15);
}

bool Timetable::validation_is_due(std::int64_t step) const {
  // A validation is skipped if the final one would soon repeat it.
  if (recipe_.steps == 0) return seconds() >= next_validation_ && share_done(step) < 0.95;
  if (step >= recipe_.steps) return false;
  if (step >= recipe_.validate_every) return step % recipe_.validate_every == 0;
  return step >= kFirstValidationStep && std::has_single_bit(static_cast<std::uint64_t>(step));
}

void Timetable::note_validation(double took_seconds) {
  next_validation_ = seconds() + std::max(validation_gap(), kTrainingPerValidation * took_seconds);
}

double Timetable::round_seconds() const {
  if (recipe_.steps > 0) return HUGE_VAL;
  return std::clamp(60 * recipe_.minutes / kRounds, kShortestCycle, kLongestCycle) *
         recipe_.search_share;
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
