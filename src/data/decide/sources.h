#pragma once

#include "data/decide/plan.h"

namespace crtr::data {

/// Looks for a column by which an episode's rows come from several sources in turn. If those are
/// parts of one thing, the plan gets a table that has them side by side, and its cut. Throws Error
/// if they may as well be several agents.
void join_sources(const Part& part, const Choices& choices, Plan& plan, Notes& notes);

}  // namespace crtr::data
