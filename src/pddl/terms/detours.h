#pragma once

#include <unordered_map>

#include "pddl/relaxed/graph.h"

namespace crtr::pddl {

/// How many more steps an atom leaves its thing from a goal than the best atom of its predicate
/// does, counting only the thing's own steps. A passenger in a lift that does not go to her floor
/// has two more.
struct Detour {
  Object thing = 0;
  float steps = 0;
};

/// By the key of each fact that has one. Where all vehicles are alike there are none, so a model of
/// such a domain misses nothing on a task that is too large to relax.
std::unordered_map<std::uint64_t, Detour> find_detours(const Task& task, const Graph& graph);

}  // namespace crtr::pddl
