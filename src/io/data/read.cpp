#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "core/fail.h"
#include "core/strings.h"
#include "crtr/data.h"
#include "io/data/csv.h"
#include "io/data/hdf5_file.h"
#include "io/data/npy.h"
#include "io/data/npz.h"

namespace crtr {
namespace {

std::filesystem::path file_in(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return path;
  for (const char* inside : {"data/main_data.hdf5", "main_data.hdf5"}) {
    if (std::filesystem::exists(path / inside)) return path / inside;
  }
  fail("{}: this folder is not a Minari data set: it has no data/main_data.hdf5", path.string());
}

/// Empty for a pipe, which can be read only once, and so only as CSV.
std::string first_bytes(const std::filesystem::path& path) {
  if (path == "-" || std::filesystem::is_other(path)) return "";
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("{}: {}", path.string(), std::strerror(errno));
  std::string bytes(8, '\0');
  bytes.resize(file.readsome(bytes.data(), std::ssize(bytes)));
  return bytes;
}

std::optional<Trajectories> read_binary(const std::filesystem::path& path, std::string_view magic) {
  if (magic.starts_with(kNpyMagic)) return from_padded(parse_npy(read_bytes(path)), std::nullopt);
  if (magic.starts_with("PK\3\4") || magic.starts_with("PK\5\6")) return read_npz(path);
  if (magic.starts_with("\x89HDF") || path.extension() == ".hdf5" || path.extension() == ".h5")
    return read_hdf5(path);
  if (magic.starts_with('\x80') || path.extension() == ".pkl") {
    fail("this is a pickle, which is never opened; save the arrays with numpy.savez");
  }
  if (magic.starts_with("\x89PNG") || magic.starts_with("\xff\xd8\xff") ||
      magic.starts_with("GIF8")) {
    fail("this is an image; turn each frame into a vector of features first");
  }
  if (magic.starts_with("\x1f\x8b")) fail("this file is compressed; unpack it with gunzip");
  return std::nullopt;
}

void check_values(const Trajectories& trajectories) {
  if (trajectories.count() == 0) fail("there are no episodes");
  const std::vector<float>& values = trajectories.steps.values;
  const auto bad = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
  if (bad == values.end()) return;
  const std::size_t index = bad - values.begin();
  const std::size_t step = index / trajectories.steps.layout.size();
  const auto start = std::prev(std::ranges::upper_bound(trajectories.starts, step));
  fail("episode {}, step {}, column {} is {} (all counted from 0)",
       start - trajectories.starts.begin(), step - *start, index % trajectories.steps.layout.size(),
       std::isnan(*bad) ? "NaN" : "infinite");
}

}  // namespace

Trajectories read_trajectories(const std::filesystem::path& path, const Notify& notify) {
  const std::filesystem::path file = file_in(path);
  const std::string magic = first_bytes(file);
  std::optional<Trajectories> binary = within(file.string(), [&] {
    auto trajectories = read_binary(file, magic);
    if (trajectories) check_values(*trajectories);
    return trajectories;
  });
  return binary ? std::move(*binary) : parse_csv(Text::read(file), notify);
}

}  // namespace crtr
