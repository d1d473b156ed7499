#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "crtr/text.h"

namespace crtr {

/// The header and rows of a CSV file of trajectories, as people and spreadsheets save them.
class CsvTable {
 public:
  using Fields = std::vector<std::string>;
  enum class Role : std::uint8_t { episode, time, label, other };

  /// Takes the lines up to the header. Throws Error if there is none with an episode column.
  explicit CsvTable(Lines& lines);

  const Fields& names() const { return names_; }
  std::size_t header_line() const { return header_line_; }
  std::size_t episode_column() const { return episode_column_; }
  /// What a column's name says that it holds. A label is an index, or a second kind of episode.
  Role role(std::size_t column) const;

  /// A field for each column, from the line last taken.
  std::optional<Fields> next_row();
  std::optional<double> number(std::string field) const;

 private:
  Lines& lines_;
  std::size_t header_line_ = 0;
  char delimiter_ = ',';
  Fields names_;
  std::size_t episode_column_ = 0;
};

}  // namespace crtr
