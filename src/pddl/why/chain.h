#pragma once

#include "pddl/why/ways.h"

namespace crtr::pddl {

/// For a way that lacks nothing, those of its needs that are never true together, if any.
using FindClash = std::function<std::vector<std::string>(const Way&)>;

/// Follows what `goal` needs back to the likeliest cause. `goal` is a conjunct of the task's, and
/// must be out of reach.
std::string chain_from(const Task& task, const Condition& goal, const Reach& reach,
                       const FindClash& find_clash = {});

}  // namespace crtr::pddl
