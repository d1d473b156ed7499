#pragma once

#include <filesystem>

#include "data/choices.h"
#include "data/part.h"

// A reader for each format. `blank` has the file's name, its role and perhaps an id.
namespace crtr::data {

void read_csv(const std::filesystem::path& path, const Choices& choices, Part blank,
              const Sink& sink);
/// Whether a file of any name begins as a table of numbers does.
bool begins_as_table(const std::filesystem::path& path);
void read_npy(const std::filesystem::path& path, const Choices& choices, Part blank,
              const Sink& sink);
/// A folder in which each array is a file.
void read_npy_folder(const std::filesystem::path& path, Part blank, const Sink& sink);
/// npz, or Zarr in a zip archive.
void read_zip(const std::filesystem::path& path, const Choices& choices, Part blank,
              const Sink& sink);

/// Also after a user block.
bool is_hdf5(const std::filesystem::path& path);
void read_hdf5(const std::filesystem::path& path, const Choices& choices, Part blank,
               const Sink& sink);

/// The files of a Zarr store, wherever they are kept.
struct ZarrStore {
  std::vector<std::string> names;
  std::function<std::string(const std::string& name)> read;
};
bool describes_zarr(std::string_view file_name);
void read_zarr(ZarrStore store, const Choices& choices, Part blank, const Sink& sink);

}  // namespace crtr::data
