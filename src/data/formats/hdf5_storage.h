#pragma once

#include <filesystem>
#include <highfive/H5DataSet.hpp>

namespace crtr::data {

/// Makes ready to read `data`, which lies in `file`. Throws Error if it needs a filter that is not
/// here, or is virtual and has lost a source, which HDF5 would read as zeros.
void prepare_storage(const HighFive::DataSet& data, const std::filesystem::path& file,
                     int depth = 0);

/// Throws Error if rows in the middle of a matrix were never written, which HDF5 would read as
/// zeros.
void check_written(const HighFive::DataSet& data);

}  // namespace crtr::data
