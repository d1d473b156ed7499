#pragma once

#include "data/decide/cut.h"

// What speaks against a member as a feature. Each reason is empty if nothing does.
namespace crtr::data {

/// If its first `leading` axes count steps.
std::string unfitness(const Member& member, std::size_t leading);
/// The same before the axes are known.
bool may_hold_features(const Part& part, const Member& member);
/// Rows of hundreds of bytes are mostly images, flattened or encoded.
bool is_wide_in_bytes(const Member& member);

/// By its name alone.
std::string_view objection(const Member& member);
/// By a name that makes it a label or a time in whatever group it is.
std::string_view objection_in_group(const Member& member);
std::string_view objection_in_group(std::string_view name, bool is_single);

/// Why a member was not selected.
std::string reason_to_leave_out(const Part& part, const Member& member, const Cut& cut,
                                const Choices& choices);

}  // namespace crtr::data
