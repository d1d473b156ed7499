#include "text/user_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "text/strings.h"

namespace crtr {
namespace {

/// Longer names are compared by their beginnings, since the work grows as the square.
constexpr std::size_t kLongestCompared = 200;

/// Levenshtein's distance, in which two neighbours that changed places are one slip.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 0; i < from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < to.size(); ++j) {
      row[j + 1] = std::min({above[j] + (from[i] == to[j] ? 0 : 1), above[j + 1] + 1, row[j] + 1});
      if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j])
        row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
    }
  }
  return row.back();
}

std::string spelled_out(std::string_view character) {
  const auto code = static_cast<unsigned char>(character.back());
  const bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  if (!is_control || (character.size() > 1 && character[0] != '\xc2'))
    return std::string(character);
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  return code == '\t' ? "\\t" : fmt::format("\\u{:04x}", code);
}

}  // namespace

std::string shown_name(std::string_view name, std::size_t longest) {
  constexpr std::string_view kGap = "...";
  std::vector<std::string_view> characters;
  for (; !name.empty(); name.remove_prefix(characters.back().size()))
    characters.push_back(first_character(name));
  if (characters.size() > std::max(longest, kGap.size())) {
    const auto kept = static_cast<std::ptrdiff_t>(std::max(longest, kGap.size()) - kGap.size());
    const auto gap = characters.begin() + (kept + 1) / 2;
    characters.insert(characters.erase(gap, characters.end() - kept / 2), kGap);
  }
  std::string shown;
  for (const std::string_view character : characters) shown += spelled_out(character);
  return shown;
}

std::optional<std::size_t> nearest_name(std::string_view typed,
                                        std::span<const std::string_view> known) {
  typed = typed.substr(0, kLongestCompared);
  const std::string lower = lowercase(typed);
  const std::size_t most_slips = std::max<std::size_t>(2, typed.size() / 3);
  std::optional<std::size_t> nearest;
  std::pair<std::size_t, std::size_t> least{most_slips + 1, 0};
  for (std::size_t i = 0; i < known.size(); ++i) {
    const std::string_view name = known[i].substr(0, kLongestCompared);
    if (std::max(name.size(), typed.size()) - std::min(name.size(), typed.size()) > least.first)
      continue;
    // Of two that differ only in case, as moves may, the one as typed is the nearer.
    const std::pair slips(edit_distance(lower, lowercase(name)), edit_distance(typed, name));
    if (slips >= least) continue;
    least = slips;
    nearest = i;
  }
  return nearest;
}

bool is_naturally_before(std::string_view first, std::string_view second) {
  const auto take_number = [](std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    const std::string_view value =
        digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
    return std::pair(value.size(), value);
  };
  const bool plainly = first < second;
  while (!first.empty() && !second.empty()) {
    if (is_digit(first[0]) && is_digit(second[0])) {
      if (const auto order = take_number(first) <=> take_number(second); order != 0)
        return order < 0;
    } else if (first[0] != second[0]) {
      return first[0] < second[0];
    } else {
      first.remove_prefix(1);
      second.remove_prefix(1);
    }
  }
  return first.empty() == second.empty() ? plainly : first.empty();
}

}  // namespace crtr
