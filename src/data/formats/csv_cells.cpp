#include "data/formats/csv_cells.h"

#include <algorithm>

#include "crtr/choice.h"
#include "text/dates.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

constexpr std::size_t kLongestWord = 8;

std::optional<double> truth(std::string_view field) {
  const std::string word = lowercase(field.substr(0, kLongestWord));
  return word == "true" || word == "false" ? std::optional(word == "true" ? 1.0 : 0.0)
                                           : std::nullopt;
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
