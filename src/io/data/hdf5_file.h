#pragma once

#include <filesystem>

#include "crtr/observations.h"

namespace crtr {

/// Reads D4RL's layout or Minari's.
Trajectories read_hdf5(const std::filesystem::path& path);

}  // namespace crtr
