#pragma once

#include "crtr/model.h"

namespace crtr {

/// Makes an imported dense network read crtr's cells, where the authors' code writes the states of
/// `model.domain` another way: the cube, and a sliding puzzle whose blank comes first.
void read_our_cells(Model& model);

}  // namespace crtr
