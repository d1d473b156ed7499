#pragma once

#include "method/stage.h"

namespace crtr::method {

struct Effort {
  std::size_t macros = 0;   ///< For each stage, roughly.
  std::size_t longest = 0;  ///< The most moves in a macro.
};

/// Short macros for each stage, and one for every case. Throws Error if some case needs one that is
/// too long.
std::vector<Stage> find_macros(const Pieces& pieces, const Words& words, const Order& order,
                               Effort effort);

}  // namespace crtr::method
