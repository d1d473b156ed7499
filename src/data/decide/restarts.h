#pragma once

#include "data/decide/cut.h"

// What time says about episodes that have no ids.
namespace crtr::data {

/// Flags and restarts can be read only in the order of time.
void turn_round_if_newest_first(const Part& part, std::size_t rows, std::vector<Track>& tracks,
                                Notes& notes);

const Member* find_counter(const Part& part, std::size_t rows);
/// Where a count of steps goes back to what it began with. Empty if it never does, or also falls
/// in other ways.
std::vector<bool> restarts(const Part& part, const Member* counter,
                           const std::vector<Track>& tracks);
/// The same for a clock, which need only come within a step of its least.
std::vector<bool> clock_restarts(const Part& part, std::size_t rows,
                                 const std::vector<Track>& tracks);

}  // namespace crtr::data
