#include <cstdint>
#include <cstdlib>

#include "crtr/error.h"
#include "targets.h"

/// $CRTR_FUZZ_TARGET names the parser, so that one program serves them all.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("CRTR_FUZZ_TARGET");
  static const crtr::fuzz::Target target = crtr::fuzz::targets().at(name != nullptr ? name : "");
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const crtr::Error&) {
    return 0;
  }
  return 0;
}
