#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "crtr/model.h"

namespace crtr {

/// The tensors of any safetensors file, as fp32. Integer tensors are left out.
Tensors read_state_dict(const std::filesystem::path& path);

/// One of our own safetensors files: tensors and a JSON description, under a checksum.
struct Archive {
  std::string description;
  Tensors tensors;
};

struct ArchiveFormat {
  std::string_view name;
  int version;
};

/// Stores fp16 if that loses nothing.
std::string format_archive(ArchiveFormat format, std::string_view description,
                           const Tensors& tensors);

/// Throws Error for another format, a later version or a damaged file.
Archive parse_archive(std::string_view bytes, ArchiveFormat format);

/// A file's bytes, unless its first few or its size show that it is not worth reading.
std::string read_safetensors(const std::filesystem::path& path);

}  // namespace crtr
