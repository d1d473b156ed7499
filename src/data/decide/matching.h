#pragma once

#include "data/decide/read_options.h"

namespace crtr::data {

/// The part with its values where the precedent has those of the same names. Empty if they are
/// there already, or have no names to go by. Throws Error if an array's values have other names.
std::optional<Part> arranged_as(const Precedent& precedent, const Part& part,
                                const Choices& choices);

}  // namespace crtr::data
