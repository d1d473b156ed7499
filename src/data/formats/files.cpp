#include "data/formats/files.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/limits.h"
#include "core/run_files.h"
#include "crtr/choice.h"
#include "data/formats/arrow.h"
#include "data/formats/npy.h"
#include "data/formats/readers.h"
#include "data/names.h"
#include "text/input_file.h"
#include "text/json_size.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

namespace fs = std::filesystem;

constexpr auto kEndings = name_list(".csv", ".tsv", ".npy", ".npz", ".h5", ".hdf5", ".hdf",
                                    ".parquet", ".arrow", ".feather");
constexpr int kDeepestFolder = 8;

bool has_data_ending(const fs::path& file) {
  return std::ranges::count(kEndings, lowercase(file.extension().string())) > 0;
}

/// It can be read only once, and so only as CSV.
bool is_pipe(const fs::path& path) { return path == "-" || fs::is_other(path); }

std::string first_bytes(const fs::path& path) {
  std::array<char, 32> bytes{};
  return {bytes.data(), InputFile(path).read(bytes)};
}

void refuse_if_known(const fs::path& path, std::string_view magic) {
  if (magic.starts_with('\x80') || path.extension() == ".pkl")
    fail("this is a pickle, which is never opened; save the arrays with numpy.savez");
  if (magic.starts_with("\x89PNG") || magic.starts_with("\xff\xd8\xff") ||
      magic.starts_with("GIF8"))
    fail("this is an image; turn each frame into a vector of features first");
  if (magic.starts_with("\x1f\x8b")) fail("this file is compressed; unpack it with gunzip");
  if (magic.starts_with("\xff\xff\xff\xff"))
    fail("this is an Arrow stream; save it as Parquet, or as an Arrow file");
  if (magic.starts_with("version https://git-lfs"))
    fail("this only points to a file in Git LFS; fetch that with git lfs pull");
}

bool is_zarr(const fs::path& folder) {
  return std::ranges::any_of(name_list(".zgroup", ".zarray", "zarr.json"),
                             [&](std::string_view name) { return fs::exists(folder / name); });
}

bool is_lerobot(const fs::path& folder) {
  return fs::exists(folder / "meta/info.json") && fs::is_directory(folder / "data");
}

bool is_minari(const fs::path& folder) {
  return fs::exists(folder / "data/main_data.hdf5") || fs::exists(folder / "data/metadata.json");
}

bool has_an_array_a_file(const fs::path& folder) {
  return std::ranges::any_of(observation_names(), [&](std::string_view name) {
    return fs::exists(folder / fmt::format("{}.npy", name));
  });
}

class PathReader {
 public:
  PathReader(const DataChoices& choices, const Sink& sink) : choices_(choices), sink_(sink) {}

  void read(const fs::path& path, Part blank, int depth = 0) {
    blank.file = path;
    if (is_pipe(path) || !fs::exists(path))
      return read_csv(path, choices_, std::move(blank), sink_);
    in_file(path.string(), [&] {
      try {
        fs::is_directory(path) ? read_folder(path, std::move(blank), depth)
                               : read_file(path, std::move(blank));
      } catch (const fs::filesystem_error& error) {
        fail("cannot read {}: {}", error.path1().string(), error.code().message());
      }
    });
  }

 private:
  void read_file(const fs::path& path, Part blank) {
    ++found_;
    const std::string magic = first_bytes(path);
    if (magic.starts_with(kNpyMagic)) return read_npy(path, std::move(blank), sink_);
    if (magic.starts_with("PK\3\4") || magic.starts_with("PK\5\6"))
      return read_zip(path, std::move(blank), sink_);
    if (const bool parquet = magic.starts_with("PAR1"); parquet || magic.starts_with("ARROW1")) {
      blank.members =
          parquet ? arrow_files().parquet_columns(path) : arrow_files().arrow_columns(path);
      if (blank.format.empty()) blank.format = parquet ? "Parquet" : "Arrow";
      blank.is_table = true;
      blank.stored_bytes = static_cast<double>(fs::file_size(path));
      return sink_.take(blank);
    }
    const bool hdf5 = magic.starts_with("\x89HDF") || is_hdf5(path);
    if (!hdf5) refuse_if_known(path, magic);
    if (hdf5 || path.extension() == ".hdf5" || path.extension() == ".h5")
      return read_hdf5(path, std::move(blank), sink_);
    try {
      read_csv(path, choices_, std::move(blank), sink_);
    } catch (const Error& error) {
      // Faults in the text itself name the file and the line.
      if (std::string_view(error.what()).starts_with(path.string() + ':'))
        throw LocatedError(error.what());
      throw;
    }
  }

  void read_folder(const fs::path& folder, Part blank, int depth) {
    if (depth > kDeepestFolder) fail("folders nest deeper than {}", kDeepestFolder);
    if (depth > 0 && fs::exists(folder / kEventsFile))
      return sink_.leave_out(folder, "a run's folder");
    const std::size_t before = found_;
    if (is_zarr(folder)) {
      read_zarr_folder(folder, std::move(blank));
    } else if (is_lerobot(folder)) {
      read_lerobot(folder, std::move(blank), depth);
    } else if (is_minari(folder)) {
      read(folder / "data", std::move(blank), depth + 1);
    } else if (fs::exists(folder / "main_data.hdf5")) {
      read(folder / "main_data.hdf5", std::move(blank), depth + 1);
    } else if (has_an_array_a_file(folder)) {
      ++found_;
      read_npy_folder(folder, std::move(blank), sink_);
    } else {
      read_entries(folder, blank, depth);
    }
    if (depth == 0 && found_ == before) fail("this folder holds no file of trajectories");
  }

  void read_zarr_folder(const fs::path& folder, Part blank) {
    ++found_;
    ZarrStore store{.read = [&](const std::string& name) {
      return read_bytes(folder / name, limits::kUnpacked);
    }};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (!entry.is_regular_file()) continue;
      store.names.push_back(entry.path().lexically_relative(folder));
      blank.stored_bytes += static_cast<double>(entry.file_size());
    }
    read_zarr(std::move(store), std::move(blank), sink_);
  }

  void read_lerobot(const fs::path& folder, Part blank, int depth) {
    const std::string text = read_bytes(folder / "meta/info.json", limits::kPuzzleFile);
    check_json_size(text);
    const auto about = nlohmann::json::parse(text, nullptr, false);
    if (!about.is_object()) fail("meta/info.json is not valid JSON");
    const nlohmann::json version = about.value("codebase_version", nlohmann::json());
    blank.format = "LeRobot" + (version.is_string() ? ' ' + version.get<std::string>() : "");
    const nlohmann::json features = about.value("features", nlohmann::json::object());
    for (const auto& feature : features.items()) {
      if (feature.value().is_object() &&
          feature.value().value("dtype", nlohmann::json()) == "video")
        sink_.leave_out(feature.key(), "video");
    }
    std::size_t rows = 0;
    Sink counting = sink_;
    counting.take = [&](const Part& part) {
      if (const Member* index = part.find("episode_index"))
        rows += static_cast<std::size_t>(index->count());
      sink_.take(part);
    };
    PathReader(choices_, counting).read_entries(folder / "data", blank, depth);
    found_ += rows;
    if (const nlohmann::json listed = about.value("total_frames", nlohmann::json());
        listed.is_number() && listed != rows)
      sink_.warn(fmt::format("{} has {} of the {} frames that its meta/info.json lists",
                             folder.string(), rows, listed.dump()));
  }

  void read_entries(const fs::path& folder, const Part& blank, int depth) {
    std::vector<std::string> names;
    for (const fs::path& entry : fs::directory_iterator(folder)) names.push_back(entry.filename());
    std::ranges::sort(names, comes_before);
    // Minari keeps each episode in a folder with its number, and a description.
    const bool is_one_episode =
        fs::exists(folder / "metadata.json") && names_an_episode(folder.filename().string());
    for (const std::string& name : names) {
      const fs::path entry = folder / name;
      if (name.starts_with('.') || name == "__MACOSX" || name == kHeldOutFile) continue;
      if (!fs::is_directory(entry) && !has_data_ending(entry)) {
        sink_.leave_out(entry.has_extension() ? '*' + entry.extension().string() : name,
                        "files of another kind");
        continue;
      }
      Part inner = blank;
      inner.role = is_one_episode && name == "part-0" + entry.extension().string()
                       ? Part::Role::one_episode
                       : Part::Role::one_of_many;
      if (inner.role == Part::Role::one_of_many)
        inner.id += (inner.id.empty() ? "" : "/") +
                    (fs::is_directory(entry) ? name : entry.stem().string());
      read(entry, std::move(inner), depth + 1);
    }
  }

  const DataChoices& choices_;
  const Sink& sink_;
  std::size_t found_ = 0;
};

}  // namespace

void read_paths(std::span<const fs::path> paths, const DataChoices& choices, const Sink& sink) {
  for (const fs::path& path : paths) {
    const bool is_one_of_many = paths.size() > 1 && !fs::is_directory(path);
    PathReader(choices, sink)
        .read(path,
              is_one_of_many ? Part{.id = path.stem(), .role = Part::Role::one_of_many} : Part{});
  }
}

std::vector<fs::path> files_in(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::is_directory(path, unreadable)) return {path};
  if (is_lerobot(path) || is_minari(path)) return files_in(path / "data");
  if (fs::exists(path / "main_data.hdf5")) return {path / "main_data.hdf5"};
  std::vector<fs::path> files;
  for (const fs::path& entry : fs::recursive_directory_iterator(
           path, fs::directory_options::skip_permission_denied, unreadable)) {
    if (has_data_ending(entry)) files.push_back(entry);
  }
  return files;
}

}  // namespace crtr::data
