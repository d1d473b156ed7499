#include "domain/words.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "text/strings.h"

namespace crtr {

std::optional<std::string_view> comment_in(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#') && !line.starts_with(';') && !line.starts_with("//"))
    return std::nullopt;
  return trim(line, "#;/ \t");
}

std::vector<std::string_view> words_in(std::string_view line) {
  constexpr std::string_view kBlanks = " \t\";";
  line = line.substr(0, line.find('#'));
  if (line.find(',') == std::string_view::npos) return split(line, kBlanks);
  std::vector<std::string_view> words;
  for (const std::string_view cell : split(line, ",")) {
    const std::string_view word = trim(cell, kBlanks);
    if (word.find_first_of(kBlanks) != std::string_view::npos) return split(line, kBlanks);
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

std::optional<double> real_in(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto value = parse_number<double>(word);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<int> whole_in(std::string_view word) {
  const auto value = real_in(word);
  if (!value || *value != std::floor(*value) || std::abs(*value) > std::numeric_limits<int>::max())
    return std::nullopt;
  return static_cast<int>(*value);
}

std::vector<PlanWord> words_in_plan(std::string_view text) {
  std::vector<PlanWord> words;
  for (std::size_t number = 0; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (comment_in(line)) continue;
    for (const std::string_view word : split(line.substr(0, line.find('#')), " \t\r,;\"[]()"))
      words.push_back({word, number});
  }
  return words;
}

}  // namespace crtr
