#pragma once

#include <filesystem>

#include "commands.h"
#include "crtr/data.h"
#include "crtr/model.h"

// From the options of --data to a data set.
namespace crtr::cli {

DataRequest request_for(const DataOptions& options, const Model* model = nullptr);

/// Reads the trajectories as `model` or the `resumed_run` did, and says what it understood.
Dataset read_data(const DataOptions& options, const Model* model = nullptr,
                  const std::filesystem::path& resumed_run = {}, int threads = 0);
/// In silence, and without embedding any video.
Dataset data_to_describe(const DataOptions& options, const Model* model = nullptr);

/// The paths, for a message.
std::string title_of(const DataOptions& options);
/// The same without their folders, for a report.
std::string source_of(const DataOptions& options);

}  // namespace crtr::cli
