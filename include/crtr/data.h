#pragma once

#include <filesystem>
#include <functional>

#include "crtr/dataset.h"

namespace crtr {

struct Model;

struct DataRequest {
  std::vector<std::filesystem::path> paths;  ///< Files or folders, of any format in the manual.
  DataChoices choices;
  /// The model that will read the data, whose features are then taken as it was trained on them.
  const Model* model = nullptr;
  /// The folder of a run that is to resume. If it holds a checkpoint, the data is read as then.
  std::filesystem::path resumed_run;
  /// Videos are then only checked, which needs no network, and their features are zeros.
  bool only_to_describe = false;
  int threads = 0;  ///< For embedding videos; 0 for all cores.
  /// Called as videos are embedded, which takes long the first time.
  std::function<void(std::size_t done, std::size_t total)> on_video;
};

/// Decides episodes, order and features, and says how in the result's provenance. There is at least
/// one episode, and every value is finite. Large data sets are kept in a nameless file in $TMPDIR.
Dataset open_data(const DataRequest& request);

/// The same for one path, but an array keeps all its values, and none is centred.
Dataset open_dataset(const std::filesystem::path& path);

/// Writes an npz file that `open_dataset` reads back.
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
