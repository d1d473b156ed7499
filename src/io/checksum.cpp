#include "io/checksum.h"

#include <array>

#include "io/bytes.h"

namespace crtr {
namespace {

/// Table k holds the CRC of each byte followed by k zeros, so that eight bytes go at once.
constexpr auto kCrcTables = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0x82f63b78);
      table[byte] = crc;
    }
  }
  return tables;
}();

#ifdef __x86_64__
/// Takes the whole words from `bytes`.
__attribute__((target("sse4.2"))) std::uint32_t crc_by_instruction(std::string_view& bytes,
                                                                   std::uint64_t crc) {
  for (; bytes.size() >= 8; bytes.remove_prefix(8))
    crc = __builtin_ia32_crc32di(crc, number_at<std::uint64_t>(bytes, 0));
  return static_cast<std::uint32_t>(crc);
}
#endif

}  // namespace

std::uint32_t crc32c(std::string_view bytes, std::uint32_t previous) {
  std::uint32_t crc = ~previous;
#ifdef __x86_64__
  constexpr std::size_t kWorthAsking = 64;
  if (bytes.size() >= kWorthAsking && __builtin_cpu_supports("sse4.2"))
    crc = crc_by_instruction(bytes, crc);
#endif
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const std::uint64_t word = number_at<std::uint64_t>(bytes, 0) ^ crc;
    crc = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) crc ^= kCrcTables[7 - i][(word >> (8 * i)) & 0xff];
  }
  for (const char byte : bytes)
    crc = (crc >> 8) ^ kCrcTables[0][(crc ^ static_cast<unsigned char>(byte)) & 0xff];
  return ~crc;
}

}  // namespace crtr
