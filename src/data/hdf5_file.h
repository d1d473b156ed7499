#pragma once

#include <filesystem>

#include "data/dataset_builder.h"

namespace crtr {

/// Reads D4RL's layout or Minari's.
void read_hdf5(const std::filesystem::path& path, DatasetBuilder& builder);

}  // namespace crtr
