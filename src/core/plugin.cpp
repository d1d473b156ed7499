#include "core/plugin.h"

#include <dlfcn.h>

#include "core/fail.h"
#include "core/library_folder.h"

namespace crtr {

void* Plugin::function(const char* symbol) const {
  // It lies beside this library, in the build tree and once installed.
  const auto path = library_folder() / fmt::format(CRTR_LIBRARY_FILE, name);
  if (!std::filesystem::exists(path)) {
    fail("this crtr cannot {}: {} is missing; build with -D{}=ON", needed_for, path.string(),
         build_option);
  }
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, symbol);
  if (entry == nullptr) fail("cannot load {}: {}", name, dlerror());
  return entry;
}

}  // namespace crtr
