#pragma once

#include <cstdint>
#include <string_view>

// The numbers that options take. Each function throws an Error that names the option.
namespace crtr::cli {

/// Decimal whatever zeros lead it, as in 010, 1e6, 1_000 or 1,000; or hexadecimal after 0x.
std::int64_t parse_whole(std::string_view option, std::string_view text, std::int64_t low,
                         std::int64_t high);
/// The same from 0 to the largest seed.
std::uint64_t parse_unsigned(std::string_view option, std::string_view text);

/// A comma is refused, since 1,500 is a thousand times more in some countries than in others.
double parse_real(std::string_view option, std::string_view text);

}  // namespace crtr::cli
