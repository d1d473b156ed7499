#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "crtr/observations.h"
#include "crtr/rules.h"

namespace crtr {

/// Whatever a heuristic works out once per problem. Any heuristic from the same factory can use it.
struct Goal {
  Observations observation;
  std::vector<float> embedding;
  float own_distance = 0;  ///< From the goal to itself, which a dot product does not make 0.
  std::shared_ptr<const void> prepared;  ///< Anything else, of a type that the heuristic knows.
};

/// States of one problem, back to back, and where their distances go.
struct Query {
  const Problem* problem = nullptr;
  const Goal* goal = nullptr;
  StateView states;
  std::span<float> distances;
  std::size_t per_state = 1;  ///< Distances: one for each move if the heuristic rates moves.

  std::size_t count() const { return distances.size() / per_state; }
};

/// Rates states: lower is nearer to the goal. Each thread has its own.
class Heuristic {
 public:
  virtual ~Heuristic() = default;

  /// Throws Error for a problem that it cannot rate.
  virtual Goal take_goal(const Problem& /*problem*/) { return {}; }
  /// Whether `score` gives each move of a state a cost, instead of the state a distance. Search
  /// then orders states by the sum of the costs on the way to them.
  virtual bool rates_moves() const { return false; }
  /// How many states it likes to score at once. A thread takes on more instances until a round has
  /// that many. Below the default, a network waits for its weights to come from memory.
  virtual std::size_t efficient_batch() const { return 20; }
  /// A state's distance must not depend on what else is scored with it.
  virtual void score(std::span<const Query> queries) = 0;
  /// Turns a distance into an estimate of the moves left.
  virtual float to_moves(const Goal& /*goal*/, float distance) const { return distance; }
  /// Whether it only repeats the estimate of the domain's LookaheadHeuristic.
  virtual bool repeats_lookahead() const { return false; }
  /// Whether it rates all states alike.
  virtual bool is_blind() const { return false; }

  /// The layout that `rate_rows` takes. It has no columns if the heuristic reads no features.
  virtual Layout rows_layout() const { return {}; }
  /// Gives each move minus the logarithm of its probability among its state's moves. One that
  /// has learnt a distance adds that to `distances`, in the units of the rows' costs.
  virtual void rate_rows(const Observations& /*rows*/, std::span<float> /*surprises*/,
                         std::span<float> /*distances*/) {}
};

using HeuristicFactory = std::function<std::unique_ptr<Heuristic>()>;

}  // namespace crtr
