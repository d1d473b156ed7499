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
  /// A pass over a part of `whole`, with the result put back into that. It proves nothing.
  Pass search_part(const PricedPlan& whole, std::size_t size, PassSettings settings,
                   bool takes_ties);

  Work& work() { return beam_.work; }

  std::optional<PricedPlan> plan;  ///< Where it has got to in this round.
  std::size_t covered = 0;         ///< The moves of the parts that it has searched.
  std::vector<Gain> gains;         ///< In those.

 private:
  const Attempt& attempt_;
  std::unique_ptr<Heuristic> plain_;
  Heuristic* of_states_;
  Beam beam_;
};

}  // namespace crtr
