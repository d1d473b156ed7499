#pragma once

#include "analysis/page.h"
#include "crtr/domain.h"

namespace crtr {

/// How often counting the cells that differ picks a state's own future, among those of `count`
/// trajectories and against one other, by the state's distance from the end. A high figure means
/// that contrastive learning can succeed by matching what stays the same.
Chart hamming_accuracy(const Domain& domain, int count, double discount);

}  // namespace crtr
