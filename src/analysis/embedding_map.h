#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "crtr/model.h"

namespace crtr {

/// A t-SNE of some steps' embeddings: a row of trajectory, step, time, x and y for each.
nlohmann::json embedding_map(const Model& model, const Trajectories& episodes);

/// A run of data leaves the map of its held-out episodes in its folder, in place of the episodes.
void write_embedding_map(const Model& model, const Trajectories& episodes,
                         const std::filesystem::path& folder);
/// It has no rows unless the folder has the map of this very model.
nlohmann::json read_embedding_map(const Model& model, const std::filesystem::path& folder);

}  // namespace crtr
