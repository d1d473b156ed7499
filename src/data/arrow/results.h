#pragma once

#include <arrow/result.h>

#include "data/formats/arrow.h"

namespace crtr::data {

inline void check(const arrow::Status& status) {
  if (!status.ok()) fail("Arrow says: {}", status.message().substr(0, status.message().find('\n')));
}

template <class Value>
Value value_of(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

std::unique_ptr<TableWriter> write_parquet(const std::filesystem::path& path);

}  // namespace crtr::data
