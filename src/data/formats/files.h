#pragma once

#include <filesystem>

#include "crtr/reading.h"
#include "data/part.h"

namespace crtr::data {

/// Passes on the parts of every file, and of the data in every folder. A file's content decides its
/// format.
void read_paths(std::span<const std::filesystem::path> paths, const DataChoices& choices,
                const Sink& sink);

/// It can be read only once, and so only as CSV.
bool is_pipe(const std::filesystem::path& path);

/// Whether reading `folder` might read `file`.
bool is_data_in(const std::filesystem::path& file, const std::filesystem::path& folder);

}  // namespace crtr::data
