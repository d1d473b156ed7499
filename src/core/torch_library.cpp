#include "core/torch_library.h"

#include <dlfcn.h>

#include "core/fail.h"
#include "core/library_folder.h"

namespace crtr {

void* torch_function(const char* name) {
  // The back end lies beside this library, in the build tree and once installed.
  const auto path = library_folder() / CRTR_TORCH_LIBRARY;
  if (!std::filesystem::exists(path)) {
    fail("training and --device need LibTorch, but {} is missing; build with -DCRTR_TRAIN=ON",
         path.string());
  }
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, name);
  if (entry == nullptr) fail("cannot load LibTorch: {}", dlerror());
  return entry;
}

}  // namespace crtr
