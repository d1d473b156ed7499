#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/float16.h>
#include <arrow/visit_type_inline.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>

#include <cmath>
#include <numeric>

#include "data/arrow/results.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

using ArrayPointer = std::shared_ptr<arrow::Array>;
using Type = arrow::Type;

constexpr double kValuesAtOnce = 1 << 14;

/// A column that is no struct, or such a member of one.
struct Leaf {
  int field = 0;
  int column = 0;  ///< As Parquet counts them.
  std::vector<std::string> path;
};

/// Returns the next rows of a leaf's field, or null after the last.
using Batches = std::function<ArrayPointer()>;
using OpenBatches = std::function<Batches(const Leaf&, std::int64_t rows_at_once)>;

const arrow::DataType* stored(const arrow::DataType* type) {
  if (const auto* coded = dynamic_cast<const arrow::DictionaryType*>(type))
    return coded->value_type().get();
  const auto* extension = dynamic_cast<const arrow::ExtensionType*>(type);
  return extension != nullptr ? extension->storage_type().get() : type;
}

bool is_any_list(const arrow::DataType& type) {
  return type.id() == Type::LIST || type.id() == Type::LARGE_LIST ||
         type.id() == Type::FIXED_SIZE_LIST;
}

/// Appends the numbers of one item. With `shape`, also the extents of the first list at each depth.
void append(const arrow::Array& array, std::int64_t row, std::vector<double>& out,
            std::vector<std::size_t>* shape = nullptr) {
  const auto number = [&]<class Own>(const Own& /*type*/) {
    if constexpr (requires { requires std::is_arithmetic_v<typename Own::c_type>; })
      return static_cast<double>(array.data()->GetValues<typename Own::c_type>(1)[row]);
    else  // Decimals.
      return parse_number<double>(value_of(array.GetScalar(row))->ToString()).value_or(NAN);
  };
  const auto list = [&](const auto& lists) {
    if (shape != nullptr) shape->push_back(lists.value_length(row));
    for (std::int64_t i = 0; i < lists.value_length(row); ++i)
      append(*lists.values(), lists.value_offset(row) + i, out, i == 0 ? shape : nullptr);
  };
  if (array.IsNull(row)) return out.push_back(NAN);
  switch (array.type_id()) {
    case Type::HALF_FLOAT:
      return out.push_back(
          arrow::util::Float16::FromBits(array.data()->GetValues<std::uint16_t>(1)[row])
              .ToDouble());
    case Type::BOOL:
      return out.push_back(dynamic_cast<const arrow::BooleanArray&>(array).Value(row) ? 1 : 0);
    case Type::LIST:
      return list(dynamic_cast<const arrow::ListArray&>(array));
    case Type::LARGE_LIST:
      return list(dynamic_cast<const arrow::LargeListArray&>(array));
    case Type::FIXED_SIZE_LIST:
      return list(dynamic_cast<const arrow::FixedSizeListArray&>(array));
    case Type::EXTENSION:
      return append(*dynamic_cast<const arrow::ExtensionArray&>(array).storage(), row, out, shape);
    case Type::DICTIONARY: {
      const auto& coded = dynamic_cast<const arrow::DictionaryArray&>(array);
      return append(*coded.dictionary(), coded.GetValueIndex(row), out, shape);
    }
    default:
      out.push_back(arrow::VisitType(*array.type(), number));
  }
}

/// A leaf's rows, one at a time.
class Cursor {
 public:
  Cursor(const OpenBatches& open, const Leaf& leaf, double rows_at_once)
      : next_(open(leaf, static_cast<std::int64_t>(std::max(1.0, rows_at_once)))),
        path_(leaf.path) {}

  void advance() {
    for (++row; !array || row >= array->length(); row = 0) {
      array = next_();
      if (!array) fail("the table is truncated");
      check(array->ValidateFull());
      for (const std::string& name : path_) {
        const auto& members = dynamic_cast<const arrow::StructArray&>(*array);
        array = value_of(
            members.GetFlattenedField(std::max(0, members.struct_type()->GetFieldIndex(name))));
      }
    }
  }

  std::string text() const {
    const auto item = value_of(array->GetScalar(row));
    if (!item->is_valid) return "";
    if (array->type_id() != Type::DICTIONARY) return item->ToString();
    return value_of(dynamic_cast<const arrow::DictionaryScalar&>(*item).GetEncodedValue())
        ->ToString();
  }

  ArrayPointer array;
  std::int64_t row = 0;

 private:
  Batches next_;
  std::vector<std::string> path_;
};

Member member_of(const OpenBatches& open, const Leaf& leaf, std::string name,
                 const arrow::DataType& type, std::size_t rows) {
  const arrow::DataType* item = stored(&type);
  const bool listed = is_any_list(*item);
  while (is_any_list(*item)) item = stored(item->field(0)->type().get());
  const Type::type id = item->id();
  Member member{.name = std::move(name), .shape = {rows}, .of_bytes = id == Type::UINT8};
  if (!listed) {
    member.texts = [=] {
      return [cursor = Cursor(open, leaf, kValuesAtOnce)]() mutable {
        cursor.advance();
        return cursor.text();
      };
    };
  }
  if (arrow::is_temporal(id) || id == Type::DURATION) {
    member.kind = Member::Kind::dates;
  } else if (!arrow::is_numeric(id) && !arrow::is_decimal(id) && id != Type::BOOL) {
    member.kind = Member::Kind::other;
    member.remark = arrow::is_string(id) || id == Type::STRING_VIEW ? "text"
                    : arrow::is_binary(id) ? "encoded images or other bytes"
                                           : "of the type " + type.ToString();
    return member;
  }
  if (listed && rows > 0) {
    Cursor first(open, leaf, 1);
    first.advance();
    std::vector<double> values;
    append(*first.array, first.row, values, &member.shape);
  }
  member.numbers = [=, width = member.count(1), column = member.name] {
    return in_blocks([=, cursor = Cursor(open, leaf, kValuesAtOnce / std::max(width, 1.0)),
                      number = std::size_t{0}](std::vector<double>& row) mutable {
      cursor.advance();
      append(*cursor.array, cursor.row, row);
      if (static_cast<double>(row.size()) != width)
        fail("{} has {} values in row {}, and {} in the first; leave it out with --ignore", column,
             row.size(), number, width);
      ++number;
    });
  };
  return member;
}

int columns_in(const arrow::DataType& type) {
  int count = 0;
  for (const auto& field : stored(&type)->fields()) count += columns_in(*field->type());
  return std::max(count, 1);
}

std::vector<Member> members_of(const arrow::Schema& schema, std::size_t rows,
                               const OpenBatches& open) {
  std::vector<Member> members;
  Leaf leaf;
  const std::function<void(const arrow::Field&, const std::string&)> visit =
      [&](const arrow::Field& field, const std::string& name) {
        if (field.type()->id() != Type::STRUCT) {
          members.push_back(member_of(open, leaf, name, *field.type(), rows));
          leaf.column += columns_in(*field.type());
          return;
        }
        for (const auto& inner : field.type()->fields()) {
          leaf.path.push_back(inner->name());
          visit(*inner, name + '/' + inner->name());
          leaf.path.pop_back();
        }
      };
  for (; leaf.field < schema.num_fields(); ++leaf.field)
    visit(*schema.field(leaf.field), schema.field(leaf.field)->name());
  return members;
}

std::vector<Member> parquet_columns(const std::filesystem::path& path) {
  const auto file = value_of(arrow::io::ReadableFile::Open(path));
  const auto reader_of = [file](std::shared_ptr<parquet::FileMetaData> known,
                                std::int64_t rows_at_once) {
    parquet::ReaderProperties bytes;
    bytes.enable_buffered_stream();
    bytes.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties arrays(false);
    arrays.set_pre_buffer(false);
    arrays.set_batch_size(rows_at_once);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(file, bytes, std::move(known)));
    return std::shared_ptr(value_of(builder.properties(arrays)->Build()));
  };
  const auto whole = reader_of(nullptr, 1);
  std::shared_ptr<arrow::Schema> schema;
  check(whole->GetSchema(&schema));
  const auto known = whole->parquet_reader()->metadata();
  return members_of(*schema, known->num_rows(),
                    [=](const Leaf& leaf, std::int64_t rows_at_once) -> Batches {
                      const auto reader = reader_of(known, rows_at_once);
                      std::vector<int> groups(known->num_row_groups());
                      std::iota(groups.begin(), groups.end(), 0);
                      const std::shared_ptr batches =
                          value_of(reader->GetRecordBatchReader(groups, {leaf.column}));
                      return [reader, batches] {
                        const auto batch = value_of(batches->Next());
                        return batch ? batch->column(0) : nullptr;
                      };
                    });
}

std::vector<Member> arrow_columns(const std::filesystem::path& path) {
  const auto file = value_of(arrow::io::ReadableFile::Open(path));
  const auto whole = value_of(arrow::ipc::RecordBatchFileReader::Open(file));
  return members_of(
      *whole->schema(), value_of(whole->CountRows()),
      [=](const Leaf& leaf, std::int64_t /*rows_at_once*/) -> Batches {
        arrow::ipc::IpcReadOptions options;
        options.included_fields = {leaf.field};
        options.use_threads = false;
        return [reader = value_of(arrow::ipc::RecordBatchFileReader::Open(file, options)),
                next = 0]() mutable {
          return next < reader->num_record_batches()
                     ? value_of(reader->ReadRecordBatch(next++))->column(0)
                     : nullptr;
        };
      });
}

}  // namespace
}  // namespace crtr::data

const crtr::data::ArrowFiles* crtr_arrow_files() {
  using namespace crtr::data;
  static constexpr ArrowFiles kFiles{parquet_columns, arrow_columns, write_parquet};
  return &kFiles;
}
