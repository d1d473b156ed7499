#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

// The names that users give to files, columns, episodes and objects.
namespace crtr {

/// On one line, with control characters spelled out as JSON does. A name of over `longest`
/// characters loses its middle.
std::string shown_name(std::string_view name, std::size_t longest = 120);

/// Which of the `known` names `typed` is most likely a slip for, if any is close.
std::optional<std::size_t> nearest_name(std::string_view typed,
                                        std::span<const std::string_view> known);

/// The order in which take_2 comes before take_10.
bool is_naturally_before(std::string_view first, std::string_view second);

}  // namespace crtr
