#include "video/footage.h"

#include <set>

#include "core/watch.h"
#include "data/formats/folder.h"
#include "data/formats/lerobot.h"
#include "data/names.h"
#include "text/user_names.h"

namespace crtr::video {
namespace {

namespace fs = std::filesystem;
using data::field;

/// Each camera has folders of its own name.
std::set<std::string> folders_with_files(const fs::path& videos) {
  constexpr int kDeepest = 3;
  std::set<std::string> names;
  std::error_code absent;
  for (auto entry = fs::recursive_directory_iterator(
           videos, fs::directory_options::follow_directory_symlink, absent);
       entry != end(entry); ++entry) {
    check_stop();
    if (entry.depth() >= kDeepest) entry.disable_recursion_pending();
    if (entry->is_directory(absent) || entry->path().filename().string().starts_with('.')) continue;
    for (const fs::path& name : entry->path().lexically_relative(videos).parent_path())
      names.insert(name);
  }
  return names;
}

void add_sets(const fs::path& path, int depth, std::vector<Footage>& sets) {
  constexpr int kDeepest = 8;
  check_stop();
  if (depth > kDeepest || !fs::is_directory(path)) return;
  if (data::is_lerobot(path)) {
    sets.push_back(within(path.string(), [&] { return Footage(path); }));
    return;
  }
  for (const std::string& name : data::visible_names(path)) add_sets(path / name, depth + 1, sets);
}

std::int64_t whole_number(double number) {
  return number >= 0 && number < 1e15 ? static_cast<std::int64_t>(number) : -1;
}

}  // namespace

Footage::Footage(fs::path folder) : folder_(std::move(folder)) {
  const std::set<std::string> present = folders_with_files(folder_ / "videos");
  if (present.empty()) return;
  const data::Choices choices;
  const data::LeRobotSet set(folder_, choices);
  const nlohmann::json features = field(set.about(), "features");
  for (const auto& feature : features.items()) {
    if (field(feature.value(), "dtype") != "video" || !present.contains(feature.key())) continue;
    cameras_.push_back(feature.key());
    const nlohmann::json about = field(feature.value(), "info");
    if (field(about, "video.is_depth_map") == true || field(about, "is_depth_map") == true)
      of_depth_.push_back(feature.key());
  }
  if (const auto path = field(set.about(), "video_path"); path.is_string()) pattern_ = path;
  if (const auto fps = field(set.about(), "fps"); fps.is_number()) fps_ = fps;
  if (const auto size = field(set.about(), "chunks_size"); size.is_number_integer() && size > 0)
    chunk_size_ = size;
  set.for_each_list_of_episodes([&](const data::Part& table) {
    for (const std::string& camera : cameras_) {
      std::vector<std::vector<double>> columns;
      const std::string own = "videos/" + camera;
      for (const std::string& name : {std::string("episode_index"), own + "/chunk_index",
                                      own + "/file_index", own + "/from_timestamp"}) {
        const data::Member* column = table.find(name);
        if (column != nullptr && column->is_numeric() && column->shape.size() == 1)
          columns.push_back(column->load());
      }
      for (std::size_t row = 0; columns.size() == 4 && row < columns[0].size(); ++row) {
        if (!std::isfinite(columns[3][row])) continue;
        places_[{camera, whole_number(columns[0][row])}] = {
            whole_number(columns[1][row]), whole_number(columns[2][row]), columns[3][row]};
      }
    }
  });
}

std::vector<std::string> Footage::usual_cameras() const {
  std::vector<std::string> usual;
  std::ranges::set_difference(cameras_, of_depth_, std::back_inserter(usual));
  return usual;
}

std::string Footage::camera_called(const std::string& name) const {
  if (std::ranges::count(cameras_, name) > 0) return name;
  const auto is_it = [&](const std::string& camera) { return camera.ends_with('.' + name); };
  if (std::ranges::count_if(cameras_, is_it) == 1) return *std::ranges::find_if(cameras_, is_it);
  fail("{} has no videos of the camera {}{}", folder_.string(), shown_name(name),
       cameras_.empty() ? "" : "; --cameras chooses among " + data::listed(cameras_));
}

std::optional<Provenance::Still> Footage::start_of(const std::string& camera,
                                                   std::int64_t episode) const {
  constexpr std::size_t kLongestPath = 4096;
  if (pattern_.empty() || !(fps_ > 0)) fail("meta/info.json lacks the video_path or the fps");
  const auto listed = places_.find({camera, episode});
  if (listed == places_.end() && pattern_.find("{file_index") != std::string::npos)
    return std::nullopt;
  const Place place = listed == places_.end() ? Place{} : listed->second;
  std::string name;
  try {
    fmt::format_to_n(std::back_inserter(name), kLongestPath, fmt::runtime(pattern_),
                     fmt::arg("video_key", camera), fmt::arg("episode_index", episode),
                     fmt::arg("episode_chunk", episode / chunk_size_),
                     fmt::arg("chunk_index", place.chunk), fmt::arg("file_index", place.file));
  } catch (const fmt::format_error& error) {
    fail("the video_path in meta/info.json cannot be filled in: {}", error.what());
  }
  const fs::path inner = fs::path(name).lexically_normal();
  if (inner.is_absolute() || *inner.begin() == "..")
    fail("the video_path in meta/info.json leads out of the data set");
  return Provenance::Still{fs::absolute(folder_ / inner), place.seconds};
}

std::vector<Footage> footage_in(std::span<const fs::path> paths) {
  std::vector<Footage> sets;
  try {
    for (const fs::path& path : paths) add_sets(path, 0, sets);
  } catch (const fs::filesystem_error& error) {
    fail("cannot read {}: {}", error.path1().string(), error.code().message());
  }
  return sets;
}

}  // namespace crtr::video
