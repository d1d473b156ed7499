#include "data/table_writer.h"

#include "data/formats/arrow.h"
#include "io/atomic_file.h"
#include "text/csv.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

std::string field_of(const std::string& text) {
  return parse_number<double>(text) ? text : quote_field(guard_formula(text));
}
std::string field_of(std::int64_t number) { return std::to_string(number); }
std::string field_of(float number) { return fmt::to_string(number); }

class CsvWriter final : public TableWriter {
 public:
  explicit CsvWriter(const std::filesystem::path& path) : file_(path) {}

  void add(const std::vector<Column>& rows) override {
    std::string text;
    const auto add_line = [&](const auto& field) {
      for (const Column& column : rows)
        text += field(column) + (&column == &rows.back() ? '\n' : ',');
    };
    if (!std::exchange(headed_, true)) add_line([](const Column& column) { return column.name; });
    const std::size_t count =
        std::visit([](const auto& values) { return values.size(); }, rows[0].values);
    for (std::size_t row = 0; row < count; ++row) {
      add_line([&](const Column& column) {
        return std::visit([&](const auto& values) { return field_of(values[row]); }, column.values);
      });
    }
    file_.write(text);
  }

  void commit() override { file_.commit(); }

 private:
  AtomicFile file_;
  bool headed_ = false;
};

}  // namespace

std::unique_ptr<TableWriter> write_table(const std::filesystem::path& path) {
  const std::string ending = lowercase(path.extension().string());
  if (ending == ".parquet") return arrow_files().write_parquet(path);
  if (ending != ".csv" && !is_stream(path))
    fail("{}: the name must end in .csv or .parquet", path.string());
  return std::make_unique<CsvWriter>(path);
}

}  // namespace crtr::data
