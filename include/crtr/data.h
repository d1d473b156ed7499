#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "crtr/observations.h"

namespace crtr {

/// Receives remarks that a user should see, such as which columns were left out.
using Notify = std::function<void(std::string_view)>;

/// Reads D4RL HDF5, Minari (its folder or its file), npy, npz or CSV, whatever the file is called.
/// There is at least one episode, and every value is finite.
Trajectories read_trajectories(const std::filesystem::path& path, const Notify& notify = {});

/// Writes an npz file that `read_trajectories` reads back.
void write_trajectories(const Trajectories& trajectories, const std::filesystem::path& path);

/// Writes each step's episode, number, distance and embedding, as CSV or npz by the file's name.
void write_embeddings(const Trajectories& trajectories, std::span<const float> distances,
                      std::span<const float> embeddings, const std::filesystem::path& path);

}  // namespace crtr
