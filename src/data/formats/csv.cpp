#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/watch.h"
#include "data/formats/csv_table.h"
#include "data/formats/readers.h"
#include "data/names.h"
#include "data/spool.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

/// The fields of a table, written a row at a time and read a column at a time.
class ColumnStore {
 public:
  explicit ColumnStore(std::size_t columns) : pending_(columns) {}

  void add(const CsvTable::Fields& row) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      pending_[column].append(row[column]) += '\0';
      pending_bytes_ += row[column].size() + 1;
    }
    if (pending_bytes_ > 4 * limits::kMegabyte) flush();
  }

  void flush() {
    for (std::string& fields : pending_) {
      spool_.append(fields);
      ends_.push_back(spool_.size());
      fields.clear();
    }
    pending_bytes_ = 0;
  }

  /// What it returns is valid until the next call.
  std::function<std::string_view()> read(std::size_t column) const {
    return [this, piece = column + 1, fields = std::string(), used = std::size_t{0}]() mutable {
      if (used == fields.size()) {
        fields.resize(ends_.at(piece) - ends_[piece - 1]);
        spool_.read(ends_[piece - 1], std::as_writable_bytes(std::span(fields)));
        piece += pending_.size();
        used = 0;
      }
      const std::string_view field(&fields[used]);
      used += field.size() + 1;
      return field;
    };
  }

 private:
  Spool spool_{16 * limits::kMegabyte};
  std::vector<std::string> pending_;
  std::size_t pending_bytes_ = 0;
  std::vector<std::size_t> ends_{0};
};

/// What a column's fields have been so far.
struct Census {
  struct Field {
    std::size_t line;
    std::string text;
  };

  std::array<std::size_t, kCellKinds> counts{};
  std::size_t width = 0;  ///< Of the first vector.
  std::string example;    ///< Of text.
  std::optional<Field> with_point, with_comma;

  std::size_t operator[](CellKind kind) const { return counts.at(static_cast<std::size_t>(kind)); }

  void add(const std::string& field, CellKind kind, std::size_t line) {
    constexpr std::size_t kLongestExample = 30;
    const bool first = counts.at(static_cast<std::size_t>(kind))++ == 0;
    if (std::vector<double> values; first && kind == CellKind::vector && read_vector(field, values))
      width = values.size();
    if (kind == CellKind::text && example.empty() && field.size() <= kLongestExample)
      example = field;
    if (kind != CellKind::number) return;
    if (!with_point && field.find('.') != std::string::npos) with_point = {line, field};
    if (!with_comma && field.find(',') != std::string::npos) with_comma = {line, field};
  }

  /// By the most of its fields, so that one slip among numbers is an error and hides no column.
  Member::Kind kind() const {
    const Census& of = *this;
    const std::size_t numbers =
        of[CellKind::number] + of[CellKind::spoilt_number] + of[CellKind::vector];
    const std::size_t text = of[CellKind::text];
    const std::size_t most = std::max(numbers + of[CellKind::truth], of[CellKind::date]);
    if (most == 0 || most < text + (text > 0 ? of[CellKind::empty] : 0)) return Member::Kind::other;
    if (most == of[CellKind::date]) return Member::Kind::dates;
    return numbers > 0 ? Member::Kind::numbers : Member::Kind::truths;
  }
};

/// What is no number reads as NaN.
ReadNumbers read_numbers(std::function<std::string_view()> next, CellReader cells,
                         std::size_t width) {
  if (width == 0) {
    return [next = std::move(next), cells](std::span<double> values) {
      for (double& value : values) value = cells.scalar(next()).value_or(NAN);
    };
  }
  return in_blocks([next = std::move(next), width](std::vector<double>& row) {
    if (!read_vector(next(), row) || row.size() != width) row.assign(width, NAN);
  });
}

Member member_of(const ColumnStore& store, std::size_t column, const Census& census,
                 CellReader cells, std::size_t rows) {
  const std::size_t width = census[CellKind::vector] > census[CellKind::number] ? census.width : 0;
  Member member{
      .shape = {rows},
      .kind = census.kind(),
      .remark = census[CellKind::text] == 0 ? "empty"
                : census.example.empty()    ? "text"
                                            : fmt::format("text such as '{}'", census.example),
      .numbers = [&store, column, cells,
                  width] { return read_numbers(store.read(column), cells, width); },
      .texts = [&store,
                column] { return [next = store.read(column)] { return std::string(next()); }; }};
  if (width > 0) member.shape.push_back(width);
  return member;
}

/// A point beside decimal commas may separate thousands, and the other way round.
void check_decimal_marks(const CsvTable& table, const std::vector<Census>& columns) {
  const auto earliest = [&](std::optional<Census::Field> Census::* mark) {
    const Census::Field* first = nullptr;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::optional<Census::Field>& field = columns[column].*mark;
      const Meaning meaning =
          table.has_header() ? meaning_of(table.names()[column]) : Meaning::nothing;
      const bool counts = (meaning == Meaning::nothing || meaning >= Meaning::success) &&
                          columns[column].kind() == Member::Kind::numbers;
      if (counts && field && (first == nullptr || field->line < first->line)) first = &*field;
    }
    return first;
  };
  const Census::Field* point = earliest(&Census::with_point);
  const Census::Field* comma = earliest(&Census::with_comma);
  if (point == nullptr || comma == nullptr) return;
  const bool comma_is_odd = std::pair(comma->line, comma) > std::pair(point->line, point);
  const Census::Field& odd = comma_is_odd ? *comma : *point;
  table.reject(
      odd.line,
      fmt::format("'{}' is ambiguous, as other numbers use '{}'; write no thousands separators",
                  odd.text, comma_is_odd ? '.' : ','));
}

bool has_no_rows(Lines& lines) {
  const std::string* first = lines.peek();
  const auto is_number = [](std::string_view word) {
    return parse_number<double>(word).has_value();
  };
  std::size_t ahead = 1;
  while (lines.peek(ahead) != nullptr && trim(*lines.peek(ahead)).empty() && ahead < 100) ++ahead;
  return lines.peek(ahead) == nullptr &&
         (first == nullptr || std::ranges::none_of(split(*first, ",;\t| "), is_number));
}

}  // namespace

bool begins_as_table(const std::filesystem::path& path) {
  constexpr int kFirstRows = 3;
  try {
    Lines lines(path, limits::kMegabyte);
    CsvTable table(lines, {});
    for (int row = 0; row < kFirstRows; ++row) {
      const CsvTable::Fields fields = table.next_row().value_or(CsvTable::Fields());
      const auto values = std::ranges::count_if(fields, [&](const std::string& field) {
        return table.cells().kind_of(field) != CellKind::text;
      });
      if (values < 2 || 3 * values < std::ssize(fields)) return false;
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

void read_csv(const std::filesystem::path& path, const Choices& choices, Part blank,
              const Sink& sink) {
  Lines lines(path, limits::kLine);
  // A recording that was stopped at once leaves nothing, or only a header.
  if (blank.role != Part::Role::all_data && has_no_rows(lines)) return sink.take(blank);
  CsvTable table(lines, choices);
  const CellReader cells = table.cells();
  std::vector<Census> columns(table.names().size());
  ColumnStore store(columns.size());
  std::vector<std::size_t> line_of;
  const std::size_t header = table.line();
  while (const auto fields = table.next_row()) {
    for (std::size_t column = 0; column < columns.size(); ++column)
      columns[column].add((*fields)[column], cells.kind_of((*fields)[column]), table.line());
    store.add(*fields);
    line_of.push_back(table.line());
    check_stop();
  }
  if (line_of.empty()) table.reject(header, "there are no rows under the header");
  store.flush();
  check_decimal_marks(table, columns);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    blank.members.push_back(member_of(store, column, columns[column], cells, line_of.size()));
    blank.members.back().name = table.has_header() ? table.names()[column] : std::to_string(column);
  }
  blank.file = lines.source();
  blank.format = "CSV";
  blank.is_table = true;
  blank.line_of = [&](std::size_t row) { return line_of.at(row); };
  sink.take(blank);
}

}  // namespace crtr::data
