#pragma once

#include "data/decide/cut.h"

// Columns of time: reading them, and telling which way they run.
namespace crtr::data {

/// How a column runs within each track.
struct Course {
  Course(const std::vector<double>& values, const std::vector<Track>& tracks);

  bool rises = true;  ///< It changes, and never falls.
  bool rises_strictly = true;
  bool falls = true;         ///< At most steps, and it never rises.
  bool is_even = true;       ///< Once it is sorted, over enough steps to rule out chance.
  bool is_shuffled = false;  ///< It is even, and often turns.
  bool varies = false;
};

/// Of a sorted list of two times or more.
double usual_gap(std::span<const double> times);
/// Whether nine gaps in ten are near the usual one, and none is 0.
bool is_evenly_spaced(std::span<const double> sorted);

/// A value for each row. Text may hold times of day, with a date in any usual order. Throws Error
/// for a row that holds no time.
std::vector<double> load_times(const Part& part, const Member& time);

/// Steps a second in each of the cut's episodes, by a clock whose unit can be told. Otherwise 0.
std::vector<double> measured_rates(const Part& part, const Cut& cut);
/// As the file states it, or 0.
double declared_rate(const Part& part);

}  // namespace crtr::data
