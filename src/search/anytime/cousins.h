#pragma once

#include "search/anytime/beam.h"

namespace crtr {

/// A move that a beam had to judge beside others at its depth, and the cost that it led to.
struct Cousin {
  std::uint32_t depth = 0;
  State state;  ///< In the expander's form.
  Move move = 0;
  Cost cost_left = 0;  ///< From the state, by the move and then greedily. It may be `kNoPlan`.
};

/// Takes `count` moves at each of `depths` in a pass, and plays each to its end.
std::vector<Cousin> play_out_cousins(Beam& beam, Brancher& brancher, PassSettings settings,
                                     std::span<const std::size_t> depths, std::size_t count);

}  // namespace crtr
