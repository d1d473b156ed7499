#pragma once

#include "data/decide/inspection.h"

namespace crtr::data {

/// A step at which the state moves by many usual steps at once.
struct Jump {
  enum class Kind : std::uint8_t {
    glitch,     ///< The state soon comes back, or this is where it does.
    slight,     ///< A few values, or a quick movement.
    whole,      ///< Most of the values that move.
    homewards,  ///< Most of the way back to where the episode began.
  };

  std::size_t episode;
  std::size_t step;  ///< The one after it.
  Kind kind;
};

/// Looks at every step. An angle that wraps round and a rotation that changes sign do not jump.
std::vector<Jump> find_jumps(const StepStore& store, std::span<const std::size_t> starts);

}  // namespace crtr::data
