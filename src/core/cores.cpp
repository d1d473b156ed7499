#include "core/cores.h"

#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <thread>

#include "crtr/search.h"
#include "text/strings.h"

namespace crtr {
namespace {

constexpr double kNoLimit = std::numeric_limits<int>::max();

/// Version 2 has "max" for no limit, and version 1 has -1.
double quota_of(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : kNoLimit;
}

int allowed_cores() {
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace

std::optional<int> cores_in_quota(const std::filesystem::path& root) {
  double least = kNoLimit;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;  // None in version 2.
  std::string own;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, own)) {
    if (!controllers.empty() && std::ranges::count(split(controllers, ","), "cpu") == 0) continue;
    // Each group above limits this one. A container may see its own as the top, under any name.
    std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
    least = std::min(least, quota_of(group));
    for (const std::string_view name : split(own, "/"))
      least = std::min(least, quota_of(group /= name));
  }
  return least < kNoLimit ? std::optional(static_cast<int>(std::ceil(least))) : std::nullopt;
}

int thread_count(int requested) {
  if (requested > 0) return requested;
  // A scheduler or container may allow fewer cores than the machine has, or less of their time.
  static const std::optional<int> quota = cores_in_quota();
  const int cores = allowed_cores();
  return std::min(cores, quota.value_or(cores));
}

}  // namespace crtr
