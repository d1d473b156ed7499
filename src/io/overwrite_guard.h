#pragma once

#include <filesystem>

// Files that took a training run to make, and that no other output may replace.
namespace crtr {

bool is_run_folder(const std::filesystem::path& folder);

/// Whether the file starts as a model or a checkpoint does, ours or another program's.
bool holds_weights(const std::filesystem::path& path);

/// Throws Error if `path` is, or links to, a name that a run keeps for itself in its folder.
void check_not_of_a_run(const std::filesystem::path& path);

/// The same, and also if it holds weights.
void check_replaceable(const std::filesystem::path& path);

}  // namespace crtr
