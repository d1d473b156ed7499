#pragma once

#include <filesystem>

#include "core/plugin.h"
#include "data/part.h"
#include "data/table_writer.h"

namespace crtr::data {

/// All that needs Apache Arrow.
struct ArrowFiles {
  std::vector<Member> (*parquet_columns)(const std::filesystem::path&);
  std::vector<Member> (*arrow_columns)(const std::filesystem::path&);
  std::unique_ptr<TableWriter> (*write_parquet)(const std::filesystem::path&);
};

}  // namespace crtr::data

/// The entry point of the library that holds them.
extern "C" const crtr::data::ArrowFiles* crtr_arrow_files();

namespace crtr::data {

inline const ArrowFiles& arrow_files() {
  return *reinterpret_cast<decltype(&crtr_arrow_files)>(
      kArrowPlugin.function("crtr_arrow_files"))();
}

}  // namespace crtr::data
