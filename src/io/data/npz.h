#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "crtr/observations.h"

namespace crtr {

Trajectories read_npz(const std::filesystem::path& path);

/// `arrays` maps names to the bytes of npy files.
void write_npz(const std::filesystem::path& path, const std::map<std::string, std::string>& arrays);

}  // namespace crtr
