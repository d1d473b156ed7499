#pragma once

#include <string_view>

#include "core/fail.h"
#include "text/decoder.h"
#include "text/strings.h"
#include "text/toml_library.h"

namespace crtr {

inline toml::table parse_toml(std::string_view bytes, std::string_view source) {
  const std::string text = to_plain_utf8(bytes);
  // toml++ limits the nesting of brackets, but recurses without limit on the parts of a dotted key.
  constexpr int kMostDots = 500;
  int line = 1;
  int dots = 0;
  for (const char c : text) {
    line += c == '\n' ? 1 : 0;
    dots = c == '\n' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > kMostDots)
      fail("{}:{}: the line is over the limit of {} dots", source, line, kMostDots);
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail("{}:{}: {}", source, error.source().begin.line, error.description());
  }
}

/// A value as it would be typed after "key=".
inline std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
  if (const auto* whole = node.as_integer()) return fmt::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
  fail("expected a number, a string, true or false");
}

/// toml++'s own conversion is undefined for a real number that is too large.
inline std::optional<int> whole_number(const toml::node& node) {
  return node.is_number() ? parse_number<int>(text_of(node)) : std::nullopt;
}

}  // namespace crtr
