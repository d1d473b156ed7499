#pragma once

#include <filesystem>
#include <string>

#include "io/safetensors.h"

namespace crtr {

/// Writes a line with the format, its version and a checksum, and then `bytes`, atomically.
void write_sealed(const std::filesystem::path& path, ArchiveFormat format, std::string_view bytes);

struct Sealed {
  int version = 0;
  std::string bytes;
};

/// Throws Error for another format, a later version or a damaged file.
Sealed read_sealed(const std::filesystem::path& path, ArchiveFormat format);

}  // namespace crtr
