#pragma once

#include "crtr/data.h"
#include "video/footage.h"

namespace crtr::video {

constexpr std::string_view kUsualVision = "facebook/dinov2-small";

/// Which videos a request reads, and how.
struct Viewing {
  std::vector<Footage> sets;
  Sight sight;  ///< Its weights and its pace are known only if it is an earlier one.
};

/// Whether there are videos that a new model would read. Embedding is no part of a run's minutes.
bool has_videos(const DataRequest& request);

/// Empty if the states are to be read. `earlier` is the reading of the model or the run, if any.
std::optional<Viewing> choose_cameras(const DataRequest& request,
                                      const std::optional<Reading>& earlier);

}  // namespace crtr::video
