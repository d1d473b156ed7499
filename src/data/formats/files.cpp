#include "data/formats/files.h"

#include <algorithm>
#include <set>

#include "core/limits.h"
#include "core/run_files.h"
#include "core/watch.h"
#include "crtr/choice.h"
#include "data/formats/arrow.h"
#include "data/formats/folder.h"
#include "data/formats/lerobot.h"
#include "data/formats/npy.h"
#include "data/formats/readers.h"
#include "data/names.h"
#include "text/input_file.h"

namespace crtr::data {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestFolder = 8;

std::string joined(const std::string& outer, const std::string& inner) {
  return outer.empty() ? inner : outer + '/' + inner;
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
  PathReader(const Choices& choices, const Sink& sink) : choices_(choices), sink_(sink) {}

  void read(const fs::path& path, Part blank, int depth = 0) {
    check_stop();
    blank.file = path;
    if (is_pipe(path) || !fs::exists(path))
      return read_csv(path, choices_, std::move(blank), sink_);
    in_file(path.string(), [&] {
      try {
        fs::is_directory(path) ? read_folder(path, blank, depth)
                               : read_file(path, std::move(blank));
      } catch (const fs::filesystem_error& error) {
        fail("cannot read {}: {}", error.path1().string(), error.code().message());
      }
    });
  }

  void note_other_kinds() const {
    for (const std::string& kind : other_kinds_) sink_.leave_out(kind, "files of another kind");
  }

 private:
  void read_file(const fs::path& path, Part blank) {
    ++found_;
    const std::string magic = first_bytes(path);
    if (magic.starts_with(kNpyMagic)) return read_npy(path, choices_, std::move(blank), sink_);
    if (magic.starts_with("PK\3\4") || magic.starts_with("PK\5\6"))
      return read_zip(path, choices_, std::move(blank), sink_);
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
      return read_hdf5(path, choices_, std::move(blank), sink_);
    try {
      read_csv(path, choices_, std::move(blank), sink_);
    } catch (const Error& error) {
      // Faults in the text itself name the file and the line.
      if (std::string_view(error.what()).starts_with(path.string() + ':'))
        throw LocatedError(error.what());
      throw;
    }
  }

  void read_folder(const fs::path& folder, const Part& blank, int depth) {
    if (depth > kDeepestFolder) fail("folders nest deeper than {}", kDeepestFolder);
    if (depth > 0 && fs::exists(folder / kEventsFile))
      return sink_.leave_out(folder, "a run's folder");
    const std::size_t before = found_;
    if (is_zarr(folder)) {
      read_zarr_folder(folder, blank);
    } else if (is_lerobot(folder)) {
      read_lerobot(folder, blank, depth);
    } else if (is_minari(folder)) {
      read(folder / "data", blank, depth + 1);
    } else if (fs::exists(folder / "main_data.hdf5")) {
      read(folder / "main_data.hdf5", blank, depth + 1);
    } else if (has_an_array_a_file(folder)) {
      ++found_;
      read_npy_folder(folder, blank, sink_);
    } else {
      read_entries(folder, blank, depth);
    }
    if (depth > 0 || found_ > before) return;
    // Text of any name may be notes, so it is looked into only if there is nothing else.
    if (std::exchange(takes_any_ending_, true)) fail("this folder holds no file of trajectories");
    other_kinds_.clear();
    read_folder(folder, blank, depth);
  }

  void read_zarr_folder(const fs::path& folder, Part blank) {
    ++found_;
    ZarrStore store{.read = [&](const std::string& name) {
      return read_bytes(folder / name, limits::kUnpacked);
    }};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      check_stop_at(store.names.size());
      if (!entry.is_regular_file()) continue;
      store.names.push_back(entry.path().lexically_relative(folder));
      blank.stored_bytes += static_cast<double>(entry.file_size());
    }
    read_zarr(std::move(store), choices_, std::move(blank), sink_);
  }

  void read_lerobot(const fs::path& folder, Part blank, int depth) {
    const LeRobotSet set(folder, choices_);
    set.describe(blank, sink_);
    std::size_t rows = 0;
    Sink counting = sink_;
    counting.take = [&](const Part& part) {
      if (const Member* index = part.find("episode_index"))
        rows += static_cast<std::size_t>(index->count());
      Part named = part;
      named.scope = blank.scope;
      set.name_columns(named);
      sink_.take(named);
    };
    PathReader inner(choices_, counting);
    inner.left_over_ = set.left_over_files(sink_);
    inner.read_entries(folder / "data", blank, depth);
    inner.note_other_kinds();
    found_ += rows;
    set.check_frames(rows);
  }

  void read_entries(const fs::path& folder, const Part& blank, int depth) {
    const std::vector<std::string> names = visible_names(folder);
    const std::set<std::string> unusual = choices_.is_literal
                                              ? std::set<std::string>()
                                              : unusual_data(folder, names, takes_any_ending_);
    // Minari keeps each episode in a folder with its number, and a description.
    const bool is_one_episode =
        fs::exists(folder / "metadata.json") && names_an_episode(folder.filename().string());
    const bool is_split = std::ranges::any_of(names, [](const fs::path& name) {
      return is_held_out_split(name.stem().string()) == false;
    });
    for (const std::string& name : names) {
      const fs::path entry = folder / name;
      if (left_over_.contains(entry)) continue;
      if (!fs::is_directory(entry) && !has_data_ending(entry) && !unusual.contains(name)) {
        other_kinds_.insert(entry.has_extension() ? '*' + entry.extension().string() : name);
        continue;
      }
      const std::string stem = fs::is_directory(entry) ? name : entry.stem().string();
      Part inner = blank;
      inner.role = is_one_episode && name == "part-0" + entry.extension().string()
                       ? Part::Role::one_episode
                       : Part::Role::one_of_many;
      if (inner.role == Part::Role::one_of_many) {
        inner.id = joined(inner.id, stem);
        inner.scope = joined(inner.scope, stem);
      }
      if (const auto held_out = is_held_out_split(stem); is_split && held_out)
        inner.held_out = [held_out](const std::string& /*id*/) { return held_out; };
      read(entry, std::move(inner), depth + 1);
    }
  }

  const Choices& choices_;
  const Sink& sink_;
  std::size_t found_ = 0;
  bool takes_any_ending_ = false;
  std::set<std::string> other_kinds_;
  std::set<fs::path> left_over_;
};

}  // namespace

bool is_pipe(const fs::path& path) {
  std::error_code unreadable;
  return path == "-" || fs::is_other(path, unreadable);
}

void read_paths(std::span<const fs::path> paths, const Choices& choices, const Sink& sink) {
  for (std::size_t number = 0; number < paths.size(); ++number) {
    const fs::path& path = paths[number];
    Part blank{.path = number};
    if (paths.size() > 1 && fs::is_directory(path)) {
      blank.scope = (path / "").parent_path().filename();
    } else if (paths.size() > 1) {
      blank.scope = blank.id = path.stem();
      blank.role = Part::Role::one_of_many;
    }
    PathReader reader(choices, sink);
    reader.read(path, std::move(blank));
    reader.note_other_kinds();
  }
}

std::vector<fs::path> files_in(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::is_directory(path, unreadable)) return {path};
  if (is_lerobot(path) || is_minari(path)) return files_in(path / "data");
  if (fs::exists(path / "main_data.hdf5")) return {path / "main_data.hdf5"};
  std::vector<fs::path> files;
  std::vector<fs::path> others;
  for (const fs::path& entry : fs::recursive_directory_iterator(
           path, fs::directory_options::skip_permission_denied, unreadable)) {
    (has_data_ending(entry) ? files : others).push_back(entry);
  }
  if (files.empty()) std::ranges::copy_if(others, std::back_inserter(files), holds_data);
  return files;
}

}  // namespace crtr::data
