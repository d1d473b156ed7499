#pragma once

#include "jobshop/shop.h"

namespace crtr::jobshop {

/// Lists by job and by machine are padded to a multiple of this, for vector instructions.
constexpr int kLanesAtMost = 8;
constexpr Time kNever = 1 << 30;
constexpr float kFar = 1e29F;

/// An operation, or the place after a job's last.
struct Stage {
  int machine = 0;  ///< After the last it is a spare one, which is always free.
  Time duration = 0;
  Time rest = 0;  ///< From its start to the end of the schedule, at least.
  int left = 0;   ///< Operations, with this one.
};

/// A state of the search. Its stages are its key, and the next two lists are its resources.
template <class Number>
struct Floor {
  Number* stages;
  Number* starts;  ///< When each job can go on, as far as its next machine allows.
  Number* frees;   ///< Of each machine.
  Number* loads;   ///< The work that each machine has left.
  /// Copies of each job's stage. One that has ended seems to last for ever.
  Number *machines, *durations, *rests, *lefts;
};

/// What never changes in the search of a shop.
struct Stages {
  explicit Stages(const Shop& shop);

  template <class Number>
  Floor<Number> floor_at(Number* state) const {
    Number* frees = state + 2 * job_room;
    Number* copies = frees + 2 * machine_room + 2;
    return {state,
            state + job_room,
            frees,
            frees + machine_room + 1,
            copies,
            copies + job_room,
            copies + 2 * job_room,
            copies + 3 * job_room};
  }
  void enter(const Floor<Time>& floor, int job, int stage) const {
    const Stage& own = all[stage];
    floor.stages[job] = stage;
    floor.machines[job] = own.machine;
    floor.durations[job] = own.left > 0 ? own.duration : kNever;
    floor.rests[job] = own.rest;
    floor.lefts[job] = own.left;
  }
  /// For each machine, the work before a job at this stage gets there. After those comes how much
  /// of each machine's time it will soon want, in units.
  const float* ahead_of(int stage) const { return &ahead[stage * (2 * machine_room)]; }

  int jobs, machines;
  std::ptrdiff_t job_room, machine_room;
  Time least_makespan;  ///< That of the work that was done before the start.
  float unit = 1;       ///< The mean duration.
  /// Floats count exactly only up to 2^24. Beyond that, a bound is multiplied by less than 1.
  double certainty = 1;
  std::vector<Stage> all;
  std::vector<Time> start;
  /// Of each machine, after its last operation, and the least that any of its operations has. An
  /// unused machine's is far below 0.
  std::vector<Time> last_tails;
  std::vector<float> least_tails;
  std::vector<float> ahead;
};

}  // namespace crtr::jobshop
