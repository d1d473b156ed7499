#pragma once

#include <cstddef>
#include <span>

namespace crtr::jobshop {

/// A job that has work left.
struct Waiting {
  /// For each machine, the work before the job gets there. Then, `stride` further on, how much of
  /// the machine's time it will soon want.
  const float* ahead;
  float start;     ///< The earliest, of its next operation.
  float nearness;  ///< Falls from 1 as that lies further in the future.
};

constexpr std::size_t kMachinesAtOnce = 8;

/// For each machine, when a job can first arrive, and how much work is about to. `stride` is a
/// multiple of kMachinesAtOnce.
using LookAhead = void (*)(std::span<const Waiting> jobs, std::size_t stride, float* arrivals,
                           float* pressures);
LookAhead best_look_ahead();

}  // namespace crtr::jobshop
