#pragma once

#include "pddl/relaxed/graph.h"

namespace crtr::pddl {

/// The text of a goal with about `share` of the work. It keeps the literals that are true at the
/// start, and the nearest of the others. Where a thing has to come a long way by the same kind of
/// step, it has to come only a part of it. Nothing if the goal is more than literals, or has no
/// such part.
std::optional<std::string> nearer_goal(const Task& task, const Graph& graph, double share);

}  // namespace crtr::pddl
