#pragma once

#include "crtr/domain.h"

namespace crtr::pddl {

constexpr std::string_view kName = "pddl";

/// `lines` is a domain's file. Throws Error for a mistake in it.
std::shared_ptr<const Domain> make_domain(Lines& lines);

}  // namespace crtr::pddl
