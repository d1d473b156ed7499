#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>

#include "crtr/reading.h"

namespace crtr::video {

/// Where a LeRobot data set keeps its videos.
class Footage {
 public:
  explicit Footage(std::filesystem::path folder);

  const std::filesystem::path& folder() const { return folder_; }
  double fps() const { return fps_; }
  /// Those whose videos are there, less any that measure depth.
  std::vector<std::string> usual_cameras() const;
  /// The whole name of a camera whose videos are there, from that or its last word. Throws Error
  /// if there is none.
  std::string camera_called(const std::string& name) const;
  /// Where an episode's video begins. Empty if the set does not say.
  std::optional<Provenance::Still> start_of(const std::string& camera, std::int64_t episode) const;

 private:
  /// In version 3, a file holds many episodes.
  struct Place {
    std::int64_t chunk;
    std::int64_t file;
    double seconds;
  };

  std::filesystem::path folder_;
  std::string pattern_;
  double fps_ = 0;
  std::int64_t chunk_size_ = 1000;
  std::vector<std::string> cameras_, of_depth_;
  std::map<std::pair<std::string, std::int64_t>, Place> places_;
};

/// Of the LeRobot sets that are among `paths`, or in their folders.
std::vector<Footage> footage_in(std::span<const std::filesystem::path> paths);

}  // namespace crtr::video
