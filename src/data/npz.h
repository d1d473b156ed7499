#pragma once

#include <filesystem>

#include "data/dataset_builder.h"

namespace crtr {

void read_npz(const std::filesystem::path& path, DatasetBuilder& builder);

}  // namespace crtr
