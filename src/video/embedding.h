#pragma once

#include "data/open.h"
#include "video/cameras.h"

namespace crtr::video {

/// The episodes of `source`, with what a pretrained network makes of their videos as the features.
/// An episode whose video cannot be read is left out, and named.
Dataset read_videos(const data::Source& source, const data::ReadOptions& options, Viewing viewing,
                    const DataRequest& request);

/// Their ids, for a message.
std::string lost_episodes(const Decision& decision);

}  // namespace crtr::video
