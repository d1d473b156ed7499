#pragma once

#include <nlohmann/json_fwd.hpp>

#include "domains/permutation/puzzle.h"

namespace crtr::perm {

/// Throws Error unless `list` holds only whole numbers.
Permutation whole_numbers(const nlohmann::ordered_json& list, std::string_view move);

}  // namespace crtr::perm
