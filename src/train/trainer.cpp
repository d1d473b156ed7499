#include "train/trainer.h"

#include <dlfcn.h>

#include "core/fail.h"
#include "core/library_folder.h"

namespace crtr {

std::unique_ptr<Trainer> make_trainer(const TrainerSetup& setup) {
  // The back end lies beside this library, in the build tree and once installed.
  const auto path = library_folder() / CRTR_TORCH_LIBRARY;
  if (!std::filesystem::exists(path)) {
    fail("this crtr cannot train: {} is missing; build with -DCRTR_TRAIN=ON", path.string());
  }
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "crtr_new_trainer");
  if (entry == nullptr) fail("cannot load LibTorch: {}", dlerror());
  return std::unique_ptr<Trainer>(reinterpret_cast<decltype(&crtr_new_trainer)>(entry)(setup));
}

}  // namespace crtr
