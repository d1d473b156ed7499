#pragma once

#include <string>
#include <string_view>

namespace crtr {

/// With the prefix that the name of a PDDL domain's file may go without.
std::string full_spec(std::string_view spec);

/// Whether `domain_of` can rebuild a model's domain of this name, and have it make problems.
bool generates_problems(std::string_view name);

/// The name of the file of moves that a spec names, if it names one.
std::string file_of_rules(std::string_view spec);

}  // namespace crtr
