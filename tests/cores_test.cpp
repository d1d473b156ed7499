#include "core/cores.h"

#include <unistd.h>

#include "helpers.h"
#include "io/atomic_file.h"

namespace crtr {
namespace {

using Files = std::map<std::string, std::string>;

/// `limits` are under sys/fs/cgroup.
std::optional<int> quota_with(const std::string& groups, const Files& limits) {
  const auto root =
      std::filesystem::temp_directory_path() / ("crtr-cores-" + std::to_string(getpid()));
  const auto put = [](const std::filesystem::path& path, const std::string& text) {
    make_folder(path.parent_path());
    write_atomically(path, text + '\n');
  };
  put(root / "proc/self/cgroup", groups);
  for (const auto& [name, text] : limits) put(root / "sys/fs/cgroup" / name, text);
  const std::optional<int> cores = cores_in_quota(root);
  std::filesystem::remove_all(root);
  return cores;
}

TEST(Quota, ReadsVersionTwo) {
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "200000 100000"}}), 2);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "150000 100000"}}), 2);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "1000 100000"}}), 1);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "max 100000"}}), std::nullopt);
  EXPECT_EQ(quota_with("0::/", {}), std::nullopt);
}

TEST(Quota, TakesTheLeastOfTheGroupsAbove) {
  const Files limits{{"pod/cpu.max", "300000 100000"},
                     {"pod/a:b/cpu.max", "800000 100000"},
                     {"pod/small/cpu.max", "100000 100000"}};
  EXPECT_EQ(quota_with("0::/pod/a:b", limits), 3);
  EXPECT_EQ(quota_with("0::/pod/small", limits), 1);
}

TEST(Quota, ReadsVersionOne) {
  const std::string groups = "4:cpuset:/other\n3:cpu,cpuacct:/docker/1f\n0::/";
  for (const std::string group : {"cpu,cpuacct/", "cpu,cpuacct/docker/1f/"}) {
    Files limits{{group + "cpu.cfs_quota_us", "200000"}, {group + "cpu.cfs_period_us", "50000"}};
    EXPECT_EQ(quota_with(groups, limits), 4);
    limits[group + "cpu.cfs_quota_us"] = "-1";
    EXPECT_EQ(quota_with(groups, limits), std::nullopt);
  }
}

}  // namespace
}  // namespace crtr
