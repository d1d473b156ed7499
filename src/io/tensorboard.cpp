#include "io/tensorboard.h"

#include <bit>

#include "io/bytes.h"
#include "io/checksum.h"

namespace crtr {
namespace {

// Protocol-buffer keys (field number << 3 | wire type) of Event, Summary and Summary.Value.
constexpr char kWallTime = 0x09;
constexpr char kStep = 0x10;
constexpr char kFileVersion = 0x1a;
constexpr char kSummary = 0x2a;
constexpr char kValue = 0x0a;
constexpr char kTag = 0x0a;
constexpr char kSimpleValue = 0x15;

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

std::string nested(char key, const std::string& payload) {
  return key + varint(payload.size()) + payload;
}

std::string record(const std::string& payload) {
  const auto masked_crc = [](std::string_view part) {
    return std::rotr(crc32c(part), 15) + 0xa282ead8U;
  };
  std::string bytes;
  append_number<std::uint64_t>(bytes, payload.size());
  append_number(bytes, masked_crc(bytes));
  bytes += payload;
  append_number(bytes, masked_crc(payload));
  return bytes;
}

}  // namespace

std::string tensorboard_header() { return record(nested(kFileVersion, "brain.Event:2")); }

std::string tensorboard_scalars(double time, std::int64_t step,
                                const std::map<std::string, double>& scalars) {
  std::string summary;
  for (const auto& [tag, scalar] : scalars) {
    std::string value = nested(kTag, tag) + kSimpleValue;
    append_number(value, static_cast<float>(scalar));
    summary += nested(kValue, value);
  }
  std::string event{kWallTime};
  append_number(event, time);
  return record(event + kStep + varint(step) + nested(kSummary, summary));
}

}  // namespace crtr
