#include "crtr/choice.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <string>

#include "core/fail.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr {
namespace {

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
  if (choices.empty()) fail("unknown {} '{}'; there are none", what, shown_name(text));
  const std::optional<std::size_t> nearest = nearest_name(meaning_of(text), choices);
  fail("unknown {} '{}'{}; choose from {}", what, shown_name(text),
       nearest ? fmt::format(" (did you mean '{}'?)", choices[*nearest]) : "",
       fmt::join(choices, ", "));
}

}  // namespace crtr
