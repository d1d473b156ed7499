#include "io/checksum.h"

#include <crc32c/crc32c.h>

#include <memory>

namespace crtr {

std::uint32_t crc32c(std::string_view bytes, std::uint32_t previous) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(std::to_address(bytes.begin()));
  return ::crc32c::Extend(previous, first, bytes.size());
}

}  // namespace crtr
