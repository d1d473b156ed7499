#pragma once

#include "progress/trace.h"

namespace crtr::progress {

EpisodeProgress judge(Trace trace, const Reference& reference, const Sketch& sketch);

}  // namespace crtr::progress
