#pragma once

#include <cstdint>
#include <string_view>

namespace crtr {

/// CRC-32C. Pass the previous result to continue it.
std::uint32_t crc32c(std::string_view bytes, std::uint32_t previous = 0);

}  // namespace crtr
