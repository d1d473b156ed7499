#pragma once

#include <filesystem>

#include "commands.h"
#include "crtr/dataset.h"
#include "crtr/model.h"

// From the options of --data to a data set.
namespace crtr::cli {

/// Reads the trajectories as `model` or the `resumed_run` did, and says what it understood.
Dataset read_data(const DataOptions& options, const Model* model = nullptr,
                  const std::filesystem::path& resumed_run = {});
/// The same in silence.
Dataset open_data(const DataOptions& options, const Model* model = nullptr,
                  const std::filesystem::path& resumed_run = {});

/// The paths, for a message.
std::string title_of(const DataOptions& options);
/// The same without their folders, for a report.
std::string source_of(const DataOptions& options);

}  // namespace crtr::cli
