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
