#include "data/formats/folder.h"

#include <algorithm>
#include <array>

#include "core/run_files.h"
#include "core/watch.h"
#include "data/formats/npy.h"
#include "data/formats/readers.h"
#include "data/names.h"
#include "text/input_file.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::data {

namespace fs = std::filesystem;

bool has_data_ending(const fs::path& file) {
  constexpr auto kEndings = name_list(".csv", ".tsv", ".npy", ".npz", ".h5", ".hdf5", ".hdf",
                                      ".parquet", ".arrow", ".feather");
  return std::ranges::count(kEndings, lowercase(file.extension().string())) > 0;
}

std::string first_bytes(const fs::path& path) {
  std::array<char, 32> bytes{};
  return {bytes.data(), InputFile(path).read(bytes)};
}

bool holds_data(const fs::path& file) {
  constexpr auto kTextEndings =
      name_list("", ".txt", ".dat", ".data", ".tab", ".log", ".tum", ".asc");
  constexpr auto kMagics = name_list(kNpyMagic, "PAR1", "ARROW1", "\x89HDF");
  if (!fs::is_regular_file(file)) return false;
  if (file.filename().string().ends_with(".zarr.zip")) return true;
  if (std::ranges::count(kTextEndings, lowercase(file.extension().string())) > 0)
    return begins_as_table(file);
  const std::string magic = first_bytes(file);
  return std::ranges::any_of(kMagics, [&](std::string_view own) { return magic.starts_with(own); });
}

std::set<std::string> unusual_data(const fs::path& folder, const std::vector<std::string>& names,
                                   bool in_any_case) {
  std::set<std::string> stems;
  std::set<std::string> patterns;
  for (const fs::path name : names) {
    if (!has_data_ending(name)) continue;
    stems.insert(name.stem());
    patterns.insert(pattern_of(name.stem().string()));
  }
  const auto may_be_data = [&](const fs::path& name) {
    return !has_data_ending(name) && !stems.contains(name.stem()) &&
           (in_any_case || patterns.contains(pattern_of(name.stem().string())));
  };
  std::set<std::string> series;
  for (const std::string& name : names) {
    check_stop();
    if (may_be_data(name) && !series.contains(pattern_of(name)) && holds_data(folder / name))
      series.insert(pattern_of(name));
  }
  std::set<std::string> found;
  for (const std::string& name : names) {
    if (may_be_data(name) && series.contains(pattern_of(name))) found.insert(name);
  }
  return found;
}

std::vector<std::string> visible_names(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    check_stop_at(names.size());
    const std::string name = entry.filename();
    if (!name.starts_with('.') && name != "__MACOSX" && name != kHeldOutFile) names.push_back(name);
  }
  std::ranges::sort(names, is_naturally_before);
  return names;
}

}  // namespace crtr::data
