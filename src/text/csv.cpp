#include "text/csv.h"

#include <algorithm>

#include "text/strings.h"

namespace crtr {
namespace {

/// Past any apostrophes, so that text which only looks guarded reads back as it was.
bool starts_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && is_one_of(text[first], "=+-@\t\r");
}

}  // namespace

void CsvRow::add(std::string_view line) {
  if (quoted_) fields_.back() += '\n';
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '"' && quoted_ && line.substr(i + 1).starts_with('"')) {
      fields_.back() += line[++i];
    } else if (c == '"' && (quoted_ || trim(fields_.back()).empty())) {
      quoted_ = !quoted_;
    } else if (c == delimiter_ && !quoted_) {
      fields_.emplace_back();
    } else {
      fields_.back() += c;
    }
  }
}

std::vector<std::string> CsvRow::fields(std::string_view blanks) && {
  for (std::string& field : fields_) {
    if (const std::string_view bare = trim(field, blanks); bare.size() < field.size())
      field = std::string(bare);
  }
  if (delimiter_ == ' ') std::erase(fields_, "");
  return std::move(fields_);
}

std::vector<std::string> split_fields(std::string_view line, char delimiter,
                                      std::string_view blanks) {
  CsvRow row(delimiter);
  row.add(line);
  return std::move(row).fields(blanks);
}

std::size_t CsvHeader::column(std::string_view name) const {
  return std::ranges::find(names, name) - names.begin();
}

CsvHeader find_header(Lines& lines, std::initializer_list<std::string_view> wanted) {
  constexpr std::size_t kLongestPreamble = 10;
  constexpr std::size_t kLongestHeader = 4096;
  for (std::size_t line = 0; line < kLongestPreamble; ++line) {
    if ((line > 0 && lines.pauses(line)) || lines.peek(line) == nullptr) break;
    for (const char delimiter : {',', ';', '\t'}) {
      CsvHeader header{
          line, delimiter,
          split_fields(lowercase(lines.peek(line)->substr(0, kLongestHeader)), delimiter)};
      for (std::string& name : header.names) std::ranges::replace(name, ' ', '_');
      if (std::ranges::all_of(wanted, [&](auto name) { return header.has(name); })) return header;
    }
  }
  return {};
}

std::string guard_formula(std::string_view text) {
  return std::string(starts_formula(text) ? "'" : "").append(text);
}

std::string_view unguard_formula(std::string_view field) {
  return field.starts_with('\'') && starts_formula(field) ? field.substr(1) : field;
}

std::string quote_field(std::string_view text) {
  if (text.find_first_of("\",;\t\r\n") == std::string_view::npos) return std::string(text);
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

}  // namespace crtr
