#pragma once

#include <cstdint>
#include <vector>

#include "crtr/rules.h"

namespace crtr::jobshop {

using Time = std::int32_t;

constexpr int kMostJobs = 2'000;
constexpr int kMostMachines = 200;
constexpr int kMostOperations = 50'000;
/// The sum of all durations stays below this, so that two times can be added.
constexpr Time kTooLong = 1'000'000'000;

struct Operation {
  int machine = 0;
  Time duration = 0;  ///< May be 0.

  bool operator==(const Operation&) const = default;
};

/// Jobs may differ in length, and may visit a machine more than once or never. A file's shop has
/// heads and tails of 0. Those of a part stand for the work that is held fixed around it.
struct Shop {
  std::vector<Operation> operations;  ///< Job after job.
  std::vector<int> firsts{0};         ///< Each job's first operation, and then their number.
  std::vector<Time> job_heads, machine_heads;  ///< When each is first free.
  std::vector<Time> job_tails, machine_tails;  ///< How long the schedule lasts after each ends.
  /// The makespan is at least this. It stands for the work that was done before the start.
  Time floor = 0;
  int first_machine = 0;  ///< What the user's file calls machine 0.

  int jobs() const { return static_cast<int>(job_heads.size()); }
  int machines() const { return static_cast<int>(machine_heads.size()); }
};

/// With no operations yet, and heads and tails of 0.
Shop empty_shop(int jobs, int machines);

/// Its rows are the jobs and its columns the machines.
Problem problem_of(const Shop& shop);
/// The work that is left at the problem's start.
Shop shop_of(const Problem& problem);

}  // namespace crtr::jobshop
