#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "crtr/train.h"

namespace crtr::cli {

/// A line of results, on standard output.
void say(std::string_view line);
void say_json(const nlohmann::ordered_json& object);
/// A line of progress, on standard error.
void note(std::string_view line);
/// A one-line error, on standard error.
void complain(std::string_view message) noexcept;

/// Thrown once a signal has stopped training and the checkpoint is safe.
struct Interrupted {
  int status;
};

/// Shows a run's progress, and turns SIGINT and SIGTERM into a clean stop while it lasts.
Outcome watch_training(RunOptions options, const std::function<Outcome(const RunOptions&)>& train);

}  // namespace crtr::cli
