#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crtr/text.h"

namespace crtr {

/// Cuts a row of CSV into fields. A quote counts only at the start of a field, since it also means
/// inches, and may stay open from one line to the next.
class CsvRow {
 public:
  explicit CsvRow(char delimiter) : delimiter_(delimiter) {}

  void add(std::string_view line);
  bool is_open() const { return quoted_; }
  /// Without their quotes and outer `blanks`.
  std::vector<std::string> fields(std::string_view blanks = " \t'") &&;

 private:
  char delimiter_;
  std::vector<std::string> fields_{1};
  bool quoted_ = false;
};

/// The same for a row of one line.
std::vector<std::string> split_fields(std::string_view line, char delimiter,
                                      std::string_view blanks = " \t'");

struct CsvHeader {
  std::size_t line = 0;
  char delimiter = ',';
  std::vector<std::string> names;  ///< In lower case, with underscores for spaces.

  std::size_t column(std::string_view name) const;
  bool has(std::string_view name) const { return column(name) < names.size(); }
};

/// The first near the top that has the `wanted` columns, or one with no names. Takes no lines.
CsvHeader find_header(Lines& lines, std::initializer_list<std::string_view> wanted);

/// With an apostrophe in front, if a spreadsheet would run it as a formula.
std::string guard_formula(std::string_view text);
/// Undoes that.
std::string_view unguard_formula(std::string_view field);

/// In quotes, if it holds one or anything that could end a field.
std::string quote_field(std::string_view text);

}  // namespace crtr
