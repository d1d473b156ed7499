#include "io/overwrite_guard.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "core/fail.h"
#include "core/limits.h"
#include "core/run_files.h"
#include "io/atomic_file.h"
#include "io/bytes.h"

namespace crtr {
namespace {

bool is_run_file(const std::filesystem::path& path) {
  return std::ranges::count(kRunFiles, path.filename().string()) > 0 &&
         is_run_folder(path.parent_path());
}

}  // namespace

/// Some of the names are common, so one of those alone does not make a folder a run's.
bool is_run_folder(const std::filesystem::path& folder) {
  const auto has = [&](std::string_view name) {
    std::error_code absent;
    return std::filesystem::exists(folder / name, absent);
  };
  return has(kEventsFile) || has(kCheckpointFile) || (has(kModelFile) && has(kConfigFile));
}

bool holds_weights(const std::filesystem::path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  // The length of a JSON header, and then its brace.
  std::array<char, sizeof(std::uint64_t) + 1> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return start.back() == '{' &&
         number_at<std::uint64_t>({start.data(), start.size()}, 0) <= limits::kModelHeader;
}

void check_not_of_a_run(const std::filesystem::path& path) {
  if (is_run_file(path) || is_run_file(past_links(path)))
    fail("{}: this name belongs to a training run; choose another", path.string());
}

void check_replaceable(const std::filesystem::path& path) {
  if (holds_weights(path)) fail("{}: this file is a model, so it is not replaced", path.string());
  check_not_of_a_run(path);
}

}  // namespace crtr
