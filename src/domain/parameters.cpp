#include "domain/parameters.h"

#include <algorithm>

#include "core/fail.h"
#include "crtr/choice.h"
#include "text/decoder.h"
#include "text/strings.h"

namespace crtr {

Parameters::Parameters(std::string_view text) {
  const std::string plain = to_plain_utf8(text);
  for (const std::string_view item : split(plain, ",:")) {
    const std::size_t equals = item.find('=');
    if (equals == std::string_view::npos) fail("expected key=value, not '{}'", item);
    values_[std::string(trim(item.substr(0, equals)))] = trim(item.substr(equals + 1));
  }
}

std::optional<std::string> Parameters::text(std::string_view key) {
  if (std::ranges::count(known_, key) == 0) known_.push_back(key);
  const auto found = values_.find(key);
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

std::optional<int> Parameters::number(std::string_view key, int low, int high) {
  const auto written = text(key);
  if (!written) return std::nullopt;
  const auto value = parse_number<int>(*written);
  if (!value) fail("{} must be a whole number, not '{}'", key, *written);
  check_range(key, *value, low, high);
  return value;
}

std::optional<Range> Parameters::range(std::string_view key, int low, int high) {
  const auto written = text(key);
  if (!written) return std::nullopt;
  const std::string_view both = *written;
  const std::size_t dash = both.find('-');
  const auto first = parse_number<int>(trim(both.substr(0, dash)));
  const auto last =
      dash == std::string_view::npos ? first : parse_number<int>(trim(both.substr(dash + 1)));
  if (!first || !last || *first > *last)
    fail("{} must be a whole number or a range such as 10-30, not '{}'", key, both);
  check_range(key, *first, low, high);
  check_range(key, *last, low, high);
  return Range{*first, *last};
}

std::string Range::text() const {
  return low == high ? fmt::to_string(low) : fmt::format("{}-{}", low, high);
}

void Parameters::check_all_known() const {
  for (const auto& [key, value] : values_) find_choice("parameter", key, known_);
}

std::string size_in(std::string_view spec) {
  for (const std::string_view part : split(spec, ":,")) {
    if (part.starts_with("size=")) return std::string(part.substr(part.find('=') + 1));
  }
  return "";
}

}  // namespace crtr
