#pragma once

#include <cstdint>
#include <filesystem>

namespace crtr {

enum class OutputKind : std::uint8_t {
  plan,
  model,
  report,
  puzzle_trajectories,
  embeddings,
  table_of_steps,
  table_of_episodes,
  list_of_episodes
};

/// Whether anything would be lost if the file were written anew.
bool has_content(const std::filesystem::path& path);

/// Throws Error if the file holds anything but an earlier output of this kind.
void check_same_kind(const std::filesystem::path& path, OutputKind kind);

}  // namespace crtr
