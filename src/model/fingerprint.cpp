#include "model/fingerprint.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/fail.h"
#include "crtr/rng.h"

namespace crtr {
namespace {

/// Stored models depend on this arithmetic. A CRC would not do, since it is linear: each would give
/// equations for the values.
class Hash {
 public:
  explicit Hash(std::uint32_t salt) : state_(Rng(salt).next()) {}

  void add(std::uint32_t word) { state_ = (std::rotl(state_, 29) ^ word) * 0x9e3779b97f4a7c15; }
  std::uint64_t value() const { return Rng(state_).next() >> (64 - 8 * kFingerprintBytes); }

 private:
  std::uint64_t state_;
};

}  // namespace

std::uint64_t digest_of(const Dataset& data, std::size_t episode) {
  return data.provenance() == nullptr ? 0
                                      : data.provenance()->episodes[data.number(episode)].digest;
}

std::vector<std::uint64_t> fingerprints_of(const Dataset& data, std::uint32_t salt) {
  std::vector<std::uint64_t> all;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    Hash hash(salt);
    const std::uint64_t digest = digest_of(data, episode);
    if (digest != 0) {
      hash.add(static_cast<std::uint32_t>(digest));
      hash.add(static_cast<std::uint32_t>(digest >> 32));
    } else
      data.scan(episode, [&](const Observations& steps) {
        for (const Cell cell : steps.cells) hash.add(cell);
        // Not every format keeps the sign of a zero.
        for (const float value : steps.values)
          hash.add(value == 0 ? 0 : std::bit_cast<std::uint32_t>(value));
      });
    all.push_back(hash.value());
  }
  return all;
}

std::uint64_t fingerprint_of(std::string_view text, std::uint32_t salt) {
  Hash hash(salt);
  for (const char letter : text) hash.add(static_cast<unsigned char>(letter));
  return hash.value();
}

std::optional<bool> label_of(const Dataset& data, std::size_t episode, const Fingerprints& known) {
  if (known.good.empty() && known.bad.empty()) return std::nullopt;
  const std::uint64_t own = fingerprints_of(data.select({&episode, 1}), known.salt)[0];
  if (std::ranges::count(known.bad, own) > 0) return false;
  return std::ranges::count(known.good, own) > 0 ? std::optional(true) : std::nullopt;
}

Tensor to_tensor(std::span<const std::uint64_t> fingerprints) {
  Tensor tensor{{std::ssize(fingerprints), kFingerprintBytes}};
  for (const std::uint64_t each : fingerprints) {
    for (std::size_t byte = 0; byte < kFingerprintBytes; ++byte)
      tensor.values.push_back(static_cast<float>((each >> (8 * byte)) & 0xff));
  }
  return tensor;
}

std::vector<std::uint64_t> fingerprints_in(const Tensor& tensor) {
  std::vector<std::uint64_t> all(tensor.values.size() / kFingerprintBytes);
  for (std::size_t i = 0; i < tensor.values.size(); ++i) {
    const float byte = tensor.values[i];
    if (i / kFingerprintBytes == all.size() || byte < 0 || byte > 0xff || byte != std::floor(byte))
      fail("the model's fingerprints are damaged");
    all[i / kFingerprintBytes] |= static_cast<std::uint64_t>(byte) << (8 * (i % kFingerprintBytes));
  }
  return all;
}

}  // namespace crtr
