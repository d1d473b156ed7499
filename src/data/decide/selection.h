#pragma once

#include "data/decide/cut.h"

namespace crtr::data {

/// What the user said of one value of a row.
enum class Wanted : std::uint8_t { if_fit, surely, not_at_all };

/// The members that hold a part's features. In a table, `used` are those that make its episodes.
Members select_members(const Part& part, const Members& used, const Choices& choices,
                       const Precedent& precedent);

/// For each value of the member, by `--keys` and `--ignore`.
std::vector<Wanted> wanted_values(const Part& part, const Member& member, std::size_t width,
                                  const Choices& choices);

/// Whether the part is an episode that was stopped before its first step.
bool holds_no_steps(const Part& part, const Choices& choices, const Precedent& precedent);

}  // namespace crtr::data
