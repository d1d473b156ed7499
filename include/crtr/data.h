#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "crtr/dataset.h"

namespace crtr {

/// Receives remarks that a user should see, such as which columns were left out.
using Notify = std::function<void(std::string_view)>;

/// Reads D4RL HDF5, Minari (its folder or its file), npy, npz or CSV, whatever the file is called.
/// There is at least one episode, and every value is finite. Large data sets are kept in a nameless
/// file in $TMPDIR. `poll` is called every few megabytes, and may throw to give up.
Dataset open_dataset(const std::filesystem::path& path, const Notify& notify = {},
                     const std::function<void()>& poll = {});

/// The same, in memory.
Trajectories read_trajectories(const std::filesystem::path& path, const Notify& notify = {});

/// Writes an npz file that `read_trajectories` reads back.
void write_trajectories(const Trajectories& trajectories, const std::filesystem::path& path);

/// Some steps of one episode: each one's distance to the episode's end, and its embedding.
struct Embedded {
  std::size_t episode = 0;
  std::size_t first_step = 0;
  std::span<const float> distances;
  std::span<const float> embeddings;
};
using OnEmbedded = std::function<void(const Embedded&)>;

/// Writes what `produce` passes to its argument, as CSV or npz by the file's name.
void write_embeddings(const std::filesystem::path& path,
                      const std::function<void(const OnEmbedded&)>& produce);

}  // namespace crtr
