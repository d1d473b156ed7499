#include "text/csv_field.h"

#include "text/strings.h"

namespace crtr {
namespace {

/// Past any apostrophes, so that text which only looks guarded reads back as it was.
bool starts_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && is_one_of(text[first], "=+-@\t\r");
}

}  // namespace

std::string guard_formula(std::string_view text) {
  return std::string(starts_formula(text) ? "'" : "").append(text);
}

std::string_view unguard_formula(std::string_view field) {
  return field.starts_with('\'') && starts_formula(field) ? field.substr(1) : field;
}

std::string quote_field(std::string_view text) {
  if (text.find_first_of("\",;\t\r\n") == std::string_view::npos) return std::string(text);
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

}  // namespace crtr
