#pragma once

#include <filesystem>

#include "io/data/dataset_builder.h"

namespace crtr {

void read_npz(const std::filesystem::path& path, DatasetBuilder& builder);

}  // namespace crtr
