#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace crtr::data {

struct Column {
  std::string name;
  std::variant<std::vector<std::int64_t>, std::vector<float>, std::vector<std::string>> values;
};

/// Writes a table some rows at a time. Without `commit`, the file stays as it was.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  /// Every call has the same columns, and there is one call at least.
  virtual void add(const std::vector<Column>& rows) = 0;
  virtual void commit() = 0;
};

/// CSV or Parquet, by the name's ending. A stream gets CSV.
std::unique_ptr<TableWriter> write_table(const std::filesystem::path& path);

}  // namespace crtr::data
