#pragma once

#include "crtr/dataset.h"
#include "crtr/model.h"

namespace crtr {

constexpr std::size_t kFingerprintBytes = 6;

/// Of each episode's values.
std::vector<std::uint64_t> fingerprints_of(const Dataset& data, std::uint32_t salt);
std::uint64_t fingerprint_of(std::string_view text, std::uint32_t salt);

/// A row of bytes for each, which even 16-bit floats hold exactly.
Tensor to_tensor(std::span<const std::uint64_t> fingerprints);
/// Throws Error if `to_tensor` did not make it.
std::vector<std::uint64_t> fingerprints_in(const Tensor& tensor);

/// What stands for an episode's values, or 0 if nothing does.
std::uint64_t digest_of(const Dataset& data, std::size_t episode);
/// Whether the user called the episode good, if they labelled it.
std::optional<bool> label_of(const Dataset& data, std::size_t episode, const Fingerprints& known);

}  // namespace crtr
