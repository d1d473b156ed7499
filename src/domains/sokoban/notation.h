#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crtr/domain.h"

namespace crtr::sokoban {

/// The symbol of each Code.
constexpr std::string_view kSymbols = "# .*$@+";

/// Reads XSB, SOK and Boxoban collections.
void read_collection(Lines& lines, const OnInstance& on_instance);

/// Expands counts such as "3#" and "2(#-)". Throws Error if they are malformed or too large.
std::string expand_run_lengths(std::string_view text);

}  // namespace crtr::sokoban
