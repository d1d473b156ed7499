#pragma once

#include <memory>

#include "data/decide/cut.h"

namespace crtr::data {

/// What to take from a part.
struct Extraction {
  Members members;  ///< Their values, side by side, make a row.
  Cut cut;
  std::shared_ptr<const Part> table;  ///< In place of the part, if its rows had to be rearranged.
};

Extraction choose_extraction(const Part& part, const Choices& choices, const Precedent& precedent,
                             Notes& notes);

/// As release 0.1 did, with all its faults, so that a run begun then keeps its columns and split.
Extraction plan_as_released(const Part& part, const Precedent& precedent, Notes& notes);

/// Throws Error if the members would unpack to more than the limits allow, or not fit on the disk.
void check_size(const Part& part, const Members& members);

}  // namespace crtr::data
