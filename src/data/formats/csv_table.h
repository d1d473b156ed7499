#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crtr/text.h"
#include "data/choices.h"
#include "data/formats/csv_cells.h"

namespace crtr::data {

/// The header and rows of a CSV file, as people and spreadsheets save them.
class CsvTable {
 public:
  using Fields = std::vector<std::string>;

  /// Takes the lines up to the header, which is the first that names an episode or one of the
  /// chosen episode columns, or else the one that the rows fit. Throws Error if there is no table.
  CsvTable(Lines& lines, const Choices& choices);

  /// All empty if the file has no header.
  const Fields& names() const { return names_; }
  bool has_header() const { return has_header_; }
  CellReader cells() const { return {delimiter_ != ','}; }

  /// A field for each column.
  std::optional<Fields> next_row();
  /// Where the row last taken, or else the header, begins.
  std::size_t line() const { return line_; }
  [[noreturn]] void reject(std::size_t line, std::string_view cause) const;

 private:
  /// The line after the row that begins so many lines ahead.
  std::size_t end_of_row(std::size_t ahead, char delimiter) const;
  Fields fields_at(std::size_t ahead, char delimiter) const;
  bool is_like_the_next(std::size_t ahead, char delimiter) const;
  bool find_fitting_header(std::size_t seen);
  void take_header(std::size_t ahead, char delimiter);

  Lines& lines_;
  Choices choices_;
  std::size_t line_ = 0;
  char delimiter_ = ',';
  bool has_header_ = true;
  Fields names_;
};

}  // namespace crtr::data
