#include "core/plugin.h"

#include <dlfcn.h>

#include "core/fail.h"
#include "core/library_folder.h"

namespace crtr {
namespace {

FindTorch find_torch;

}  // namespace

void find_torch_with(FindTorch find) { find_torch = std::move(find); }

void* Plugin::function(const char* symbol) const {
  std::vector<std::filesystem::path> paths;
  if (name == kTorchPlugin.name && find_torch) paths = find_torch();
  // It lies beside this library, in the build tree and once installed.
  if (paths.empty()) paths.push_back(library_folder() / fmt::format(CRTR_LIBRARY_FILE, name));
  if (!std::filesystem::exists(paths.back())) {
    fail("this crtr cannot {}: {} is missing; build with -D{}=ON", needed_for,
         paths.back().string(), build_option);
  }
  void* library = nullptr;
  for (const std::filesystem::path& path : paths) {
    library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) break;
  }
  void* entry = library == nullptr ? nullptr : dlsym(library, symbol);
  if (entry == nullptr) fail("cannot load {}: {}", name, dlerror());
  return entry;
}

}  // namespace crtr
