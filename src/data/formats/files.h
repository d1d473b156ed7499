#pragma once

#include <filesystem>

#include "data/choices.h"
#include "data/part.h"

namespace crtr::data {

/// It can be read only once, and so only as CSV.
bool is_pipe(const std::filesystem::path& path);

/// Passes on the parts of every file, and of the data in every folder. A file's content decides its
/// format.
void read_paths(std::span<const std::filesystem::path> paths, const Choices& choices,
                const Sink& sink);

/// Those that reading `path` may read, which is only itself unless it is a folder.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& path);

}  // namespace crtr::data
