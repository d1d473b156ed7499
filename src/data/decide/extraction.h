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

/// The array with the fewest axes, by which the others are cut. Throws Error if it is unfit.
const Member& example_of(const Part& part, const Members& arrays);

/// Drops the members that the cut shows to be unfit, checks the rest, and notes what is left out.
void settle_members(const Part& part, const Choices& choices, const Precedent& precedent,
                    Extraction& extraction, Notes& notes);

/// Throws Error if the members would unpack to more than the limits allow, or not fit on the disk.
void check_size(const Part& part, const Members& members);

}  // namespace crtr::data
