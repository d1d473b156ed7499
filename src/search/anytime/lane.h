#pragma once

#include "search/anytime/beam.h"
#include "search/attempt.h"

namespace crtr {

/// One thread's share of an anytime search.
class Lane {
 public:
  /// A part, and a cheaper plan for it.
  struct Gain {
    Part part;
    Plan plan;
  };

  Lane(const Attempt& attempt, Heuristic& heuristic);

  /// A pass over the attempt's own problem.
  Pass search(const Expander& expander, const PassSettings& settings);
  /// A pass over a part of `plan`, with the result put back into that. `settings.limit` is how much
  /// more than the plan's own way it may cost.
  Pass search_part(const PricedPlan& plan, std::size_t size, PassSettings settings);

  Work& work() { return beam_.work; }

  std::optional<PricedPlan> plan;  ///< Where it has got to in this round.
  std::vector<Gain> gains;         ///< On the way there.
  std::int64_t parts = 0;

 private:
  const Attempt& attempt_;
  std::unique_ptr<Heuristic> plain_;
  Heuristic* of_states_;
  Beam beam_;
};

}  // namespace crtr
