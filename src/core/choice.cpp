#include "crtr/choice.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "core/fail.h"
#include "text/strings.h"

namespace crtr {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i <= to.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

/// What to look for in place of `text`. By its letters, "gpu" is nearest to the opposite of it.
std::string meaning_of(std::string_view text) {
  const std::string lower = lowercase(text);
  return lower.starts_with("gpu") ? "cuda" : lower;
}

}  // namespace

std::size_t find_choice(std::string_view what, std::string_view text,
                        std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, text);
  if (found != choices.end()) return found - choices.begin();
  constexpr std::size_t kLongestQuote = 200;
  text = text.substr(0, kLongestQuote);
  if (choices.empty()) fail("unknown {} '{}'; there are none", what, text);
  const std::string meant = meaning_of(text);
  const auto distance_to = [&](std::string_view choice) {
    // Of two that differ only in case, as moves may, the one as typed is the nearer.
    return std::pair(edit_distance(meant, lowercase(choice)), edit_distance(text, choice));
  };
  const std::string_view nearest = *std::ranges::min_element(choices, {}, distance_to);
  const bool close = distance_to(nearest).first <= std::max<std::size_t>(2, text.size() / 3);
  fail("unknown {} '{}'{}; choose from {}", what, text,
       close ? fmt::format(" (did you mean '{}'?)", nearest) : "", fmt::join(choices, ", "));
}

}  // namespace crtr
