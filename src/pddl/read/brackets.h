#pragma once

#include "pddl/read/mistakes.h"

namespace crtr::pddl {

/// A section whose brackets do not match, as places in the text.
struct BrokenSection {
  std::uint32_t start = 0, end = 0;
};

/// For a file whose brackets do not match. Keywords show where each section and each part of an
/// action starts, so it notes a mistake for each of those that is wrong, at the likeliest line.
std::vector<BrokenSection> find_broken_sections(const Source& source, Mistakes& mistakes);

}  // namespace crtr::pddl
