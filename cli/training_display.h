#pragma once

#include "crtr/train.h"

namespace crtr::cli {

/// Shows a run's progress, and turns a signal into a clean stop while it lasts.
Outcome watch_training(RunOptions options, const std::function<Outcome(const RunOptions&)>& train);

}  // namespace crtr::cli
