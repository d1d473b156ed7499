#pragma once

#include "crtr/domain.h"

// Files of levels.
namespace crtr::sokoban {

/// Reads XSB, SOK and Boxoban collections.
void read_collection(Lines& lines, const OnInstance& on_instance);

/// Whether the text is XML, as .slc collections are.
bool is_slc(Lines& lines);
void read_slc(Lines& lines, const OnInstance& on_instance);

}  // namespace crtr::sokoban
