#include "data/formats/csv_table.h"

#include <algorithm>

#include "core/limits.h"
#include "data/names.h"
#include "data/part.h"
#include "text/csv.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

using Fields = CsvTable::Fields;

constexpr std::size_t kLongestPreamble = 100;
constexpr std::string_view kDelimiters = ",;\t|";

bool is_comment(std::string_view line) { return line.starts_with("# ") || line.starts_with("% "); }

std::size_t filled(const Fields& fields) { return fields.size() - std::ranges::count(fields, ""); }

std::size_t count_numbers(const Fields& fields) {
  return std::ranges::count_if(
      fields, [](const std::string& field) { return CellReader{true}.number(field).has_value(); });
}

/// As pandas names the columns of an array.
bool counts_from_zero(Fields fields) {
  std::erase(fields, "");
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] != std::to_string(i)) return false;
  }
  return true;
}

void check_width(const CsvTable& table, std::size_t number, const std::string& line,
                 char delimiter) {
  if (line.size() > limits::kValuesPerStep &&
      std::ranges::count(line, delimiter) > std::ptrdiff_t{limits::kValuesPerStep})
    table.reject(number,
                 fmt::format("the row is over the limit of {} fields", limits::kValuesPerStep));
}

}  // namespace

CsvTable::CsvTable(Lines& lines, const Choices& choices) : lines_(lines), choices_(choices) {
  const auto tells = [&](const std::string& name) {
    return meaning_of(name) == Meaning::episode ||
           std::ranges::count(choices.episode_columns, name) > 0;
  };
  std::size_t seen = 0;
  for (; seen < kLongestPreamble && lines.peek(seen) != nullptr; ++seen) {
    for (const char delimiter : kDelimiters) {
      const Fields fields = fields_at(seen, delimiter);
      if (filled(fields) < 2 || std::ranges::none_of(fields, tells)) continue;
      // Under a header, "demo" is a value. Above one, "trial,3" is a remark.
      const Fields above = seen == 0 ? Fields() : fields_at(seen - 1, delimiter);
      if (count_numbers(fields) > 0 && fields.size() == above.size()) continue;
      const std::size_t next = end_of_row(seen, delimiter);
      const Fields below = lines.peek(next) == nullptr ? Fields() : fields_at(next, delimiter);
      if (count_numbers(fields) > 0 && filled(fields) == 2 && filled(below) != 2) continue;
      if (is_like_the_next(seen, delimiter)) continue;
      take_header(seen, delimiter);
      return;
    }
  }
  if (!find_fitting_header(seen))
    reject(0, "found no table of CSV, and this is not HDF5, Parquet, Arrow, npy or npz");
}

void CsvTable::reject(std::size_t line, std::string_view cause) const {
  throw LocatedError(lines_.at(line, cause));
}

/// A title may open a quote and never close it, which leaves an odd number of them.
std::size_t CsvTable::end_of_row(std::size_t ahead, char delimiter) const {
  CsvRow row(delimiter);
  std::ptrdiff_t quotes = 0;
  std::size_t bytes = 0;
  for (std::size_t next = ahead;
       !choices_.is_literal && bytes < limits::kMegabyte && lines_.peek(next) != nullptr; ++next) {
    const std::string& line = *lines_.peek(next);
    quotes += std::ranges::count(line, '"');
    if (quotes == 0) break;
    check_width(*this, next, line, delimiter);
    row.add(line);
    if (!row.is_open()) return quotes % 2 == 0 ? next + 1 : ahead + 1;
    if (next > ahead) bytes += line.size() + 1;
  }
  return ahead + 1;
}

Fields CsvTable::fields_at(std::size_t ahead, char delimiter) const {
  const std::string& line = *lines_.peek(ahead);
  check_width(*this, ahead, line, delimiter);
  CsvRow row(delimiter);
  const bool is_commented = delimiter == ' ' && choices_.takes_commented_header && is_comment(line);
  row.add(std::string_view(line).substr(is_commented ? 1 : 0));
  for (const std::size_t end = end_of_row(ahead, delimiter); ++ahead < end;)
    row.add(*lines_.peek(ahead));
  return std::move(row).fields();
}

/// A header has text where the rows have values. Its only numbers are whole and rise, as the names
/// of an array's columns do. One word among other numbers is a slip in a row.
bool CsvTable::is_like_the_next(std::size_t ahead, char delimiter) const {
  if (choices_.is_literal) return false;
  const Fields fields = fields_at(ahead, delimiter);
  Fields below;
  for (std::size_t next = end_of_row(ahead, delimiter);
       filled(below) == 0 && next < ahead + kLongestPreamble && lines_.peek(next) != nullptr;
       ++next)
    below = fields_at(next, delimiter);
  if (fields.size() != below.size()) return false;
  const CellReader cells{delimiter != ','};
  std::size_t values = 0;
  std::size_t slips = 0;
  bool repeats_text = false;
  bool may_be_names = true;
  int last = -1;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const CellKind kind = cells.kind_of(fields[i]);
    if (kind == CellKind::text) {
      const CellKind under = cells.kind_of(below[i]);
      slips += under != CellKind::text && under != CellKind::empty ? 1 : 0;
      repeats_text = repeats_text || fields[i] == below[i];
    } else if (kind != CellKind::empty) {
      ++values;
      const int number = parse_number<int>(fields[i]).value_or(-1);
      may_be_names = std::exchange(last, number) < number && may_be_names;
    }
  }
  if (slips > 0) return slips == 1 && values > 1 && !may_be_names;
  return values > 0 && (repeats_text || !may_be_names);
}

/// The delimiter is the one that gives a line the most numbers, and the table begins with the first
/// line that has as many fields. Decimal commas alone would give as many, and so they come last.
bool CsvTable::find_fitting_header(std::size_t seen) {
  std::size_t most = 0;
  std::size_t width = 0;
  for (const char delimiter : std::string_view(";\t|, ")) {
    for (std::size_t ahead = seen; ahead-- > 0;) {
      const Fields fields = fields_at(ahead, delimiter);
      const bool is_weaker = most > 0 && delimiter != delimiter_;
      if (fields.size() < 2 || count_numbers(fields) <= most || is_weaker) continue;
      std::tie(most, width, delimiter_) =
          std::tuple(count_numbers(fields), fields.size(), delimiter);
    }
  }
  for (std::size_t ahead = 0; most > 0 && ahead < seen; ++ahead) {
    const Fields fields = fields_at(ahead, delimiter_);
    if (fields.size() != width || filled(fields) < 2) continue;
    const std::string* next = lines_.peek(ahead + 1);
    // Of several comments, only the last can be the header.
    if (delimiter_ == ' ' && choices_.takes_commented_header && is_comment(*lines_.peek(ahead)) &&
        next != nullptr && is_comment(*next))
      continue;
    has_header_ = counts_from_zero(fields) ||
                  (count_numbers(fields) < filled(fields) && !is_like_the_next(ahead, delimiter_));
    take_header(ahead, delimiter_);
    return true;
  }
  return false;
}

void CsvTable::take_header(std::size_t ahead, char delimiter) {
  delimiter_ = delimiter;
  names_ = fields_at(ahead, delimiter);
  line_ = ahead;
  if (!has_header_) names_ = Fields(names_.size());
  if (names_[0].starts_with("# ")) names_[0].erase(0, 2);  // As numpy.savetxt writes it.
  const std::size_t first_row = has_header_ ? end_of_row(ahead, delimiter) : ahead;
  while (lines_.taken() < first_row) lines_.take();
}

std::optional<Fields> CsvTable::next_row() {
  while (auto line = lines_.take()) {
    line_ = lines_.taken() - 1;
    if (line->starts_with("# ")) continue;
    CsvRow row(delimiter_);
    for (std::size_t bytes = line->size();; bytes += line->size() + 1) {
      check_width(*this, line_, *line, delimiter_);
      row.add(*line);
      if (!row.is_open()) break;
      line = lines_.take();
      if (!line || bytes > limits::kLine) reject(line_, "a quote opens here, and never closes");
    }
    Fields fields = std::move(row).fields();
    if (filled(fields) == 0 || fields == names_ || fields[0].starts_with("# ") ||
        fields[0] == "```")
      continue;
    const std::size_t width = names_.size();
    while (fields.size() > width && fields.back().empty()) fields.pop_back();
    while (has_header_ && fields.size() < width && names_[fields.size()].empty())
      fields.emplace_back();
    if (fields.size() != width) {
      reject(line_, fmt::format("this row has {} fields and the {} has {}", fields.size(),
                                has_header_ ? "header" : "first", width));
    }
    return fields;
  }
  return std::nullopt;
}

}  // namespace crtr::data
