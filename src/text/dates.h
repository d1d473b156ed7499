#pragma once

#include <array>
#include <optional>
#include <string_view>

// Dates and times as tables hold them, in seconds from 1970.
namespace crtr {

/// Such as 2024-03-01, or 2024-03-01T10:00:00.25+01:00.
std::optional<double> iso_seconds(std::string_view text);

/// Such as 10:00:01.25, 3/1/2024 9:15:00 PM, 01.Mar.2024 or 0 days 00:00:01: if the day is written
/// before the month, and if it is written after. NaN if it cannot be.
std::array<double, 2> written_seconds(std::string_view written);

}  // namespace crtr
