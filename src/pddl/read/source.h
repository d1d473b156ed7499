#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crtr/text.h"

// A file's text, and the words and brackets in it.
namespace crtr::pddl {

struct Source {
  std::string name;
  std::string text;            ///< In lower case and without comments. Lines keep their numbers.
  std::vector<bool> capitals;  ///< By place in the text, up to the last one.

  /// A part of the text as the file has it.
  std::string spelling(std::size_t start, std::size_t size) const;
};

/// All that is left of `lines`. Throws Error if that is over the limit.
Source read_source(Lines& lines);
/// Such a text on one line, which is the same however its author laid it out.
std::string evenly_spaced(std::string_view text);
/// Whether a file starts as a domain does.
bool defines_domain(Lines& lines);

/// A word, a bracket or a control character.
struct Token {
  std::uint32_t start = 0;
  std::string_view text;

  std::uint32_t end() const { return start + text.size(); }
};

/// The first one from `at` on. Its text is empty if there is none. Commas count as spaces.
Token token_from(std::string_view text, std::uint32_t at);
bool is_control(char c);

enum class Keyword : std::uint8_t { none, section, part_of_action };

Keyword keyword_of(std::string_view word);
/// The same, where it may be misspelt.
Keyword keyword_like(std::string_view word);

}  // namespace crtr::pddl
