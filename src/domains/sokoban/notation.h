#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crtr/domain.h"

namespace crtr::sokoban {

/// The symbol of each Code.
constexpr std::string_view kSymbols = "# .*$@+";

/// Reads XSB, SOK and Boxoban collections.
std::vector<Instance> parse_collection(const Text& text);

/// Expands counts such as "3#" and "2(#-)". Throws Error if they are malformed or too large.
std::string expand_run_lengths(std::string_view text);

}  // namespace crtr::sokoban
