#include "pddl/read/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/watch.h"
#include "crtr/error.h"
#include "pddl/limits.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::pddl {
namespace {

constexpr std::size_t kPartsOfActions = 6;
/// Those parts, and then the sections.
constexpr auto kKeywords = std::to_array<std::string_view>(
    {":parameters",  ":precondition",    ":effect",       ":vars",
     ":duration",    ":condition",       ":requirements", ":types",
     ":constants",   ":predicates",      ":functions",    ":derived",
     ":action",      ":durative-action", ":process",      ":event",
     ":constraints", ":domain",          ":objects",      ":init",
     ":goal",        ":metric"});

Keyword keyword_at(std::size_t place) {
  if (place >= kKeywords.size()) return Keyword::none;
  return place < kPartsOfActions ? Keyword::part_of_action : Keyword::section;
}

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Whether a keyword starts at the colon that `text` starts with, with or without spaces after it.
bool starts_keyword(std::string_view text) {
  constexpr std::size_t kLongest = 32;
  const std::string_view rest = trim(text.substr(1, kLongest));
  const std::string word = ':' + lowercase(rest.substr(0, rest.find_first_of(" \t\n():")));
  return keyword_of(word) != Keyword::none;
}

bool ends_word(std::string_view text, std::size_t at) {
  const char c = text[at];
  // A name such as cell1,2 keeps its comma.
  if (c == ',') return at + 1 == text.size() || !is_digit(text[at + 1]);
  if (c == ':') return starts_keyword(text.substr(at));
  return c == ' ' || c == '(' || c == ')' || c == '?' || is_control(c);
}

/// Text that was copied from a page often has "? x" and ": action".
void close_gap(std::string& text, std::size_t at) {
  const std::size_t word = text.find_first_not_of(" \t", at + 1);
  if (word == at + 1 || word == std::string::npos || !is_letter(text[word])) return;
  if (text[at] == '?' || starts_keyword(std::string_view(text).substr(at)))
    std::swap(text[at], text[word - 1]);
}

}  // namespace

std::string Source::spelling(std::size_t start, std::size_t size) const {
  std::string word = text.substr(start, size);
  for (std::size_t i = 0; i < word.size() && start + i < capitals.size(); ++i) {
    if (capitals[start + i]) word[i] ^= 0x20;
  }
  return word;
}

Source read_source(Lines& lines) {
  Source source{lines.source()};
  std::string& text = source.text;
  std::size_t bytes = 0;
  while (const auto line = lines.take()) {
    check_stop_at(lines.taken());
    bytes += line->size() + 1;
    if (bytes > kLargestFile) {
      throw Error(lines.at(lines.taken() - 1, fmt::format("the file is over the limit of {} MB",
                                                          kLargestFile / limits::kMegabyte)));
    }
    const std::size_t start = text.size();
    const std::string_view code = std::string_view(*line).substr(0, line->find(';'));
    if (code.size() > limits::kMegabyte) text.reserve(start + code.size() + limits::kMegabyte);
    for (std::size_t at = 0; at < code.size(); at += limits::kMegabyte) {
      if (at > 0) check_stop();
      text += code.substr(at, limits::kMegabyte);
    }
    for (std::size_t at = start; at < text.size(); ++at) {
      if (at % limits::kMegabyte == 0) check_stop();
      if (text[at] == '?' || text[at] == ':') close_gap(text, at);
      if (text[at] < 'A' || text[at] > 'Z') continue;
      text[at] |= 0x20;
      if (source.capitals.size() <= at) source.capitals.resize(text.size());
      source.capitals[at] = true;
    }
    text += '\n';
  }
  return source;
}

std::string evenly_spaced(std::string_view text) {
  std::string spaced;
  for (const std::string_view word : split(text, " \t\n\v\f\r")) {
    for (const char& c : word) {
      const bool starts_word = &c == word.data() || c == '(' || c == '?' || spaced.back() == ')';
      if (starts_word && c != ')' && !spaced.empty() && spaced.back() != '(') spaced += ' ';
      spaced += c;
    }
  }
  return spaced;
}

bool defines_domain(Lines& lines) {
  constexpr std::string_view kStart = "(define(domain";
  constexpr std::string_view kPackage = "(in-package\"pddl\")";
  std::string start;
  while (start.size() < kPackage.size() + kStart.size() && lines.peek() != nullptr) {
    const std::string line = *lines.take();
    const std::string_view code = std::string_view(line).substr(0, line.find(';'));
    std::ranges::remove_copy_if(lowercase(code), std::back_inserter(start), is_blank);
  }
  return start.substr(start.starts_with(kPackage) ? kPackage.size() : 0).starts_with(kStart);
}

bool is_control(char c) { return (is_ascii(c) && c < ' ') || c == 0x7f; }

Token token_from(std::string_view text, std::uint32_t at) {
  while (at < text.size() && (is_blank(text[at]) || text[at] == ',')) ++at;
  if (at >= text.size()) return {static_cast<std::uint32_t>(text.size())};
  std::uint32_t end = at + 1;
  if (text[at] != '(' && text[at] != ')' && !is_control(text[at])) {
    while (end < text.size() && !ends_word(text, end)) ++end;
  }
  // Only there is a colon within a word always the start of another.
  if (text.substr(at, end - at).starts_with(":requirements:")) end = text.find(':', at + 1);
  return {at, text.substr(at, end - at)};
}

Keyword keyword_of(std::string_view word) {
  return keyword_at(std::ranges::find(kKeywords, word) - kKeywords.begin());
}

Keyword keyword_like(std::string_view word) {
  if (!word.starts_with(':')) return Keyword::none;
  return keyword_at(nearest_name(word, kKeywords).value_or(kKeywords.size()));
}

}  // namespace crtr::pddl
