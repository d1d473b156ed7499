#include <array>

#include "core/fail.h"
#include "crtr/data.h"
#include "data/csv.h"
#include "data/hdf5_file.h"
#include "data/npy.h"
#include "data/npz.h"
#include "text/input_file.h"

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
  std::array<char, 8> bytes{};
  return {bytes.data(), InputFile(path).read(bytes)};
}

void read_npy(const std::filesystem::path& path, DatasetBuilder& builder) {
  InputFile file(path);
  add_padded(open_npy([&](std::span<char> bytes) { return file.read(bytes); }, file.size()),
             std::nullopt, builder);
}

using BinaryReader = void (*)(const std::filesystem::path&, DatasetBuilder&);

/// Null for what can only be text.
BinaryReader binary_reader(const std::filesystem::path& path, std::string_view magic) {
  if (magic.starts_with(kNpyMagic)) return read_npy;
  if (magic.starts_with("PK\3\4") || magic.starts_with("PK\5\6")) return read_npz;
  if (magic.starts_with("\x89HDF") || path.extension() == ".hdf5" || path.extension() == ".h5")
    return read_hdf5;
  if (magic.starts_with('\x80') || path.extension() == ".pkl") {
    fail("this is a pickle, which is never opened; save the arrays with numpy.savez");
  }
  if (magic.starts_with("\x89PNG") || magic.starts_with("\xff\xd8\xff") ||
      magic.starts_with("GIF8")) {
    fail("this is an image; turn each frame into a vector of features first");
  }
  if (magic.starts_with("\x1f\x8b")) fail("this file is compressed; unpack it with gunzip");
  return nullptr;
}

}  // namespace

Dataset open_dataset(const std::filesystem::path& path, const Notify& notify,
                     const std::function<void()>& poll) {
  const std::filesystem::path file = file_in(path);
  const std::string magic = first_bytes(file);
  DatasetBuilder builder(poll);
  if (const BinaryReader read = within(file.string(), [&] { return binary_reader(file, magic); })) {
    within(file.string(), [&] { read(file, builder); });
  } else {
    Lines lines(file, limits::kLine);
    read_csv(lines, notify, builder);
  }
  return within(file.string(), [&] { return builder.finish(); });
}

Trajectories read_trajectories(const std::filesystem::path& path, const Notify& notify) {
  return open_dataset(path, notify).load();
}

}  // namespace crtr
