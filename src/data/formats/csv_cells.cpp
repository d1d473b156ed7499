#include "data/formats/csv_cells.h"

#include <algorithm>
#include <chrono>

#include "crtr/choice.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

constexpr std::size_t kLongestWord = 8;

std::optional<double> truth(std::string_view field) {
  const std::string word = lowercase(field.substr(0, kLongestWord));
  return word == "true" || word == "false" ? std::optional(word == "true" ? 1.0 : 0.0)
                                           : std::nullopt;
}

/// Such as 2024-03-01, or 2024-03-01T10:00:00.25+01:00.
std::optional<double> iso_seconds(std::string_view field) {
  constexpr std::size_t kDate = 10;
  const auto whole = [&](std::size_t first, std::size_t count) {
    return first + count > field.size()
               ? -1
               : parse_number<int>(field.substr(first, count)).value_or(-1);
  };
  if (field.size() < kDate || !is_one_of(field[4], "-/") || field[7] != field[4])
    return std::nullopt;
  const std::chrono::year_month_day date =
      std::chrono::year(whole(0, 4)) / whole(5, 2) / whole(8, 2);
  if (whole(0, 4) < 0 || !date.ok()) return std::nullopt;
  double seconds =
      86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  if (field.size() == kDate) return seconds;
  if (!is_one_of(field[kDate], "T ")) return std::nullopt;
  const std::size_t zone = std::min(field.find_first_of("Z+- ", kDate + 1), field.size());
  std::string clock(field.substr(kDate + 1, zone - kDate - 1));
  std::ranges::replace(clock, ',', '.');
  double unit = 3600;
  for (const std::string_view piece : split(clock, ":")) {
    const auto count = parse_number<double>(piece);
    if (!count || unit < 1) return std::nullopt;
    seconds += unit * *count;
    unit /= 60;
  }
  field = trim(field.substr(zone));
  if (field.empty() || field == "Z" || field == "UTC") return seconds;
  const int hours = whole(1, 2);
  const int minutes = field.size() > 3 ? whole(field.size() - 2, 2) : 0;
  if (!is_one_of(field[0], "+-") || hours < 0 || minutes < 0) return std::nullopt;
  return seconds - (field[0] == '-' ? -60.0 : 60.0) * (60 * hours + minutes);
}

bool is_missing(std::string_view field) {
  constexpr auto kWords = name_list("", "-", "?", "na", "n/a", "#n/a", "null", "none");
  return std::ranges::count(kWords, lowercase(field.substr(0, kLongestWord))) > 0;
}

bool is_spoilt_number(std::string_view field) {
  return field.find_first_not_of("0123456789,.' +-%$") == std::string_view::npos &&
         field.find_first_of(",'%$") != std::string_view::npos;
}

}  // namespace

std::optional<double> CellReader::number(std::string_view field) const {
  if (const auto plain = parse_number<double>(field)) return plain;
  std::string mended(field.substr(field.starts_with('+') ? 1 : 0));
  if (decimal_commas) std::ranges::replace(mended, ',', '.');
  if (mended.starts_with("−")) mended.replace(0, std::string_view("−").size(), "-");
  return parse_number<double>(mended);
}

std::optional<double> CellReader::scalar(std::string_view field) const {
  if (const auto value = number(field)) return value;
  const auto value = truth(field);
  return value ? value : iso_seconds(field);
}

CellKind CellReader::kind_of(std::string_view field) const {
  if (number(field)) return CellKind::number;
  if (is_missing(field)) return CellKind::empty;
  if (truth(field)) return CellKind::truth;
  if (iso_seconds(field)) return CellKind::date;
  if (std::vector<double> values; read_vector(field, values)) return CellKind::vector;
  // NumPy shortens a long array with an ellipsis.
  const bool shortened = field.starts_with('[') && field.find("...") != std::string_view::npos;
  return shortened || is_spoilt_number(field) ? CellKind::spoilt_number : CellKind::text;
}

bool read_vector(std::string_view field, std::vector<double>& values) {
  constexpr auto kWrappers =
      name_list("array", "tensor", "np.float32", "np.float64", "np.int32", "np.int64");
  const bool bracketed = field.ends_with(']') || field.ends_with(')') || field.ends_with('}');
  const std::size_t before = values.size();
  for (const std::string_view word : split(field, "[](){},; \t\n")) {
    const auto number = parse_number<double>(word);
    const auto value = number ? number : truth(word);
    // Without brackets, 1 234 may be a single number.
    if (value && (bracketed || word.find('.') != std::string_view::npos))
      values.push_back(*value);
    else if (!bracketed ||
             (std::ranges::count(kWrappers, word) == 0 && word.find('=') == std::string_view::npos))
      return false;
  }
  return values.size() > before + (bracketed ? 0 : 1);
}

}  // namespace crtr::data
