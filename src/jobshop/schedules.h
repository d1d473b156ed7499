#pragma once

#include "crtr/notation.h"
#include "jobshop/shop.h"

// Plans as people write and see them.
namespace crtr::jobshop {

/// Throws ErrorAtLine for a word that is not a job's number.
Plan parse_schedule(const Shop& shop, std::string_view text);
/// Why `plan`, which was parsed from `text`, does not place each operation once, if it does not.
Verdict check_schedule(const Shop& shop, const Plan& plan, std::string_view text);

}  // namespace crtr::jobshop
