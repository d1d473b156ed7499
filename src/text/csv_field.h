#pragma once

#include <string>
#include <string_view>

// Users' names in the CSV files that we write.
namespace crtr {

/// With an apostrophe in front, if a spreadsheet would run it as a formula.
std::string guard_formula(std::string_view text);
/// Undoes that.
std::string_view unguard_formula(std::string_view field);

/// In quotes, if it holds one or anything that could end a field.
std::string quote_field(std::string_view text);

}  // namespace crtr
