#pragma once

#include <filesystem>
#include <optional>

namespace crtr {

/// The cores' worth of time, rounded up, to which a control group limits this process. `root` holds
/// proc/ and sys/.
std::optional<int> cores_in_quota(const std::filesystem::path& root = "/");

}  // namespace crtr
