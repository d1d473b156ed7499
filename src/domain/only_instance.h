#pragma once

#include "crtr/domain.h"

namespace crtr {

/// Throws Error, which calls the text `source`, unless it holds exactly one valid instance.
Problem only_instance(const Notation& notation, const std::string& source, std::string_view text);

}  // namespace crtr
