#pragma once

#include "data/decide/cut.h"

namespace crtr::data {

/// What the user said of one value of a row.
enum class Wanted : std::uint8_t { if_fit, surely, not_at_all };

/// The members that hold a part's features. In a table, `used` are those that make its episodes.
Members select_members(const Part& part, const Members& used, const DataChoices& choices,
                       const Precedent& precedent);

/// Why a member can give no features if its first `leading` axes count steps, or else nothing.
std::string unfitness(const Member& member, std::size_t leading);
/// Why a member was not selected.
std::string reason_to_leave_out(const Part& part, const Member& member, const Cut& cut,
                                const DataChoices& choices);

/// For each value of the member, by `--keys` and `--ignore`.
std::vector<Wanted> wanted_values(const Part& part, const Member& member, std::size_t width,
                                  const DataChoices& choices);

}  // namespace crtr::data
