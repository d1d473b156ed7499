#pragma once

#include <deque>

#include "io/packing.h"
#include "search/anytime/cousins.h"
#include "train/plan_episode.h"

// What a run that teaches itself has found. Every peer has the same, and the folder keeps it.
namespace crtr {

/// A plan to learn from, with the dead ends that were met on the way.
struct Example {
  Demonstration demonstration;
  std::vector<Rival> rivals;
  std::vector<Cousin> cousins;
};

/// How one of the instances stands.
struct InstanceRecord {
  Status status = Status::gave_up;
  Plan plan;  ///< The cheapest so far.
  Cost cost = 0;
  std::int64_t effort = 0;  ///< Nodes allowed to it so far.
};

/// How one kind of easier instance is going.
struct Course {
  double level = 4;    ///< How hard its instances are made: mostly, the length of a walk.
  double success = 1;  ///< The recent share that gave a plan.
};

struct Knowledge {
  std::int64_t rounds = 0;
  std::int64_t waves = 0;
  std::int64_t last_round_step = 0;
  std::int64_t last_round_nodes = 0;
  std::int64_t instance_nodes = 0;
  std::int64_t practice_nodes = 0;
  double cost_unit = 0;  ///< The usual cost of a move, from the first plans.
  std::uint64_t examples_made = 0;
  std::vector<InstanceRecord> records;
  std::vector<Course> courses;
  std::deque<Example> examples;  ///< The latest.
  /// Of the anytime search: how far the fit has moved these from the recipe's, as logarithms.
  double weight_shift = 0, fading_shift = 0;
};

auto fields_of(Either<Rival> auto& r) { return std::tie(r.time, r.state, r.extra_cost); }
auto fields_of(Either<Example> auto& e) { return std::tie(e.demonstration, e.rivals, e.cousins); }
auto fields_of(Either<Cousin> auto& c) { return std::tie(c.depth, c.state, c.move, c.cost_left); }
auto fields_of(Either<InstanceRecord> auto& s) {
  return std::tie(s.status, s.plan, s.cost, s.effort);
}
auto fields_of(Either<Course> auto& c) { return std::tie(c.level, c.success); }
auto fields_of(Either<Knowledge> auto& k) {
  return std::tie(k.rounds, k.waves, k.last_round_step, k.last_round_nodes, k.instance_nodes,
                  k.practice_nodes, k.cost_unit, k.examples_made, k.records, k.courses, k.examples,
                  k.weight_shift, k.fading_shift);
}

}  // namespace crtr
