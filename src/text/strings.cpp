#include "text/strings.h"

#include <unicode/utf8.h>

#include <algorithm>

namespace crtr {

std::string_view trim(std::string_view text, std::string_view blanks) {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (is_letter(c)) c |= 0x20;
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

std::string_view first_character(std::string_view text) {
  if (text.empty()) return text;
  std::size_t length = 0;
  UChar32 code = 0;
  U8_NEXT(text, length, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions)
  return text.substr(0, code < 0 ? 1 : length);
}

}  // namespace crtr
