#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/writer.h>

#include "data/arrow/results.h"
#include "io/atomic_file.h"

namespace crtr::data {
namespace {

class Draft final : public arrow::io::OutputStream {
 public:
  explicit Draft(const std::filesystem::path& path) : file(path) {}

  arrow::Status Write(const void* data, std::int64_t size) override {
    try {
      file.write({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    } catch (const Error& error) {
      return arrow::Status::IOError(error.what());
    }
    written_ += size;
    return {};
  }
  arrow::Result<std::int64_t> Tell() const override { return written_; }
  arrow::Status Close() override { return {}; }
  bool closed() const override { return false; }

  AtomicFile file;

 private:
  std::int64_t written_ = 0;
};

template <class Value>
std::shared_ptr<arrow::Array> array_of(const std::vector<Value>& values) {
  typename arrow::CTypeTraits<Value>::BuilderType builder;
  check(builder.AppendValues(values));
  return value_of(builder.Finish());
}

class ParquetWriter final : public TableWriter {
 public:
  explicit ParquetWriter(const std::filesystem::path& path)
      : draft_(std::make_shared<Draft>(path)) {}

  void add(const std::vector<Column>& rows) override {
    arrow::FieldVector fields;
    arrow::ArrayVector arrays;
    for (const auto& [name, values] : rows) {
      arrays.push_back(std::visit([](const auto& own) { return array_of(own); }, values));
      fields.push_back(arrow::field(name, arrays.back()->type()));
    }
    const auto schema = arrow::schema(fields);
    if (!writer_) {
      const auto properties =
          parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build();
      writer_ = value_of(parquet::arrow::FileWriter::Open(*schema, arrow::default_memory_pool(),
                                                          draft_, properties));
    }
    check(
        writer_->WriteRecordBatch(*arrow::RecordBatch::Make(schema, arrays[0]->length(), arrays)));
  }

  void commit() override {
    check(writer_->Close());
    draft_->file.commit();
  }

 private:
  std::shared_ptr<Draft> draft_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

}  // namespace

std::unique_ptr<TableWriter> write_parquet(const std::filesystem::path& path) {
  return std::make_unique<ParquetWriter>(path);
}

}  // namespace crtr::data
