#pragma once

#include <optional>

#include "data/formats/npy.h"

namespace crtr::data {

/// What a Zarr array's description says, in version 2 or 3 of the format.
struct ZarrFormat {
  std::vector<std::size_t> shape;
  std::vector<std::size_t> chunk;
  std::vector<std::size_t> shard;  ///< What one file holds, if that is several chunks.
  NumberType type{};
  bool of_bytes = false;
  bool of_truths = false;
  bool big_endian = false;
  std::vector<std::size_t> order;  ///< Of the axes in a stored chunk.
  double fill = 0;
  std::vector<std::string> codecs;  ///< In the order in which they were applied.
  std::string prefix;               ///< Of a chunk's name.
  char separator = '.';
  bool index_first = false;  ///< In a shard.
  bool index_checked = false;

  /// Empty for a group. Throws Error for an array that cannot be read.
  static std::optional<ZarrFormat> parse(std::string_view json);
};

/// Those in `.zattrs` or `zarr.json` that hold text, numbers or a list of them.
Attributes parse_zarr_attributes(std::string_view json);

}  // namespace crtr::data
