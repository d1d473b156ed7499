#include "core/library_folder.h"

#include <dlfcn.h>

#include "crtr/model.h"

namespace crtr {

std::filesystem::path library_folder() {
  static const int kInThisLibrary = 0;
  Dl_info library{};
  if (dladdr(&kInThisLibrary, &library) == 0) return {};
  return std::filesystem::weakly_canonical(library.dli_fname).parent_path();
}

std::optional<std::filesystem::path> shipped_model_path(std::string_view name) {
  if (name.find('/') != std::string_view::npos) return std::nullopt;
  if (name == "sokoban") name = "sokoban-crtr";
  auto path = library_folder().parent_path() / "share/crtr/models" / name;
  path += ".safetensors";
  std::error_code unreadable;
  return std::filesystem::exists(path, unreadable) ? std::optional(path) : std::nullopt;
}

}  // namespace crtr
