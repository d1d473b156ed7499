#include "data/decide/labels.h"

#include <filesystem>
#include <unordered_set>

#include "data/decide/lanes.h"
#include "io/bytes.h"

namespace crtr::data {

std::vector<std::optional<bool>> success_labels(const Part& part, const Cut& cut) {
  std::vector<std::optional<bool>> labels(cut.episodes.size());
  const auto note = [&](std::size_t episode, double value) {
    if (!std::isnan(value)) labels[episode] = labels[episode].value_or(false) || value > 0.5;
  };
  for (const Member* member : meaning(part, Meaning::success)) {
    const double count = member->count();
    const bool each_row = count == static_cast<double>(cut.rows);
    const bool each_episode = count == static_cast<double>(labels.size());
    // A file may have one observation more than it has steps.
    const bool of_the_one = labels.size() == 1 && count <= static_cast<double>(cut.rows);
    if (!member->is_numeric() || (!each_row && !each_episode && !of_the_one)) continue;
    const std::vector<double> values = member->load();
    for (std::size_t episode = 0; episode < labels.size(); ++episode) {
      if (each_row) {
        for (const std::size_t row : cut.episodes[episode].rows()) note(episode, values[row]);
      } else {
        for (const double value : each_episode ? std::span(values).subspan(episode, 1) : values)
          note(episode, value);
      }
    }
    break;
  }
  return labels;
}

void add_frames(const Part& part, const Cut& cut, Spool& frames) {
  const Member* index = part.find("index");
  const Member* frame_index = part.find("frame_index");
  const auto fits = [&](const Member* column) {
    return column != nullptr && column->is_numeric() &&
           column->count() == static_cast<double>(cut.rows);
  };
  if (!fits(index) || !fits(frame_index)) return;
  const std::vector<double> indices = index->load();
  const std::vector<double> steps = frame_index->load();
  for (const Lane& lane : cut.episodes) {
    for (const std::size_t row : lane.rows()) {
      const Provenance::Frame frame{std::llround(indices[row]), std::llround(steps[row])};
      frames.append(bytes_of<Provenance::Frame>({&frame, 1}));
    }
  }
}

void make_ids_unique(const std::vector<std::string>& files,
                     std::vector<Provenance::Episode>& episodes) {
  if (std::ranges::all_of(episodes, &std::string::empty, &Provenance::Episode::id)) return;
  const auto take_if_unique = [&](const auto& prefix_of) {
    std::vector<std::string> ids;
    ids.reserve(episodes.size());
    for (const Provenance::Episode& episode : episodes)
      ids.push_back(prefix_of(files[episode.file]) +
                    (episode.id.empty() ? std::to_string(ids.size()) : episode.id));
    if (std::unordered_set<std::string_view>(ids.begin(), ids.end()).size() < ids.size())
      return false;
    for (std::size_t i = 0; i < ids.size(); ++i) episodes[i].id = std::move(ids[i]);
    return true;
  };
  const bool unique = take_if_unique([](const std::string& /*file*/) { return std::string(); }) ||
                      take_if_unique([](const std::string& file) {
                        return std::filesystem::path(file).stem().string() + '/';
                      }) ||
                      take_if_unique([](const std::string& file) { return file + '/'; });
  if (!unique) fail("two episodes have the same id in the same file; is a path given twice?");
}

}  // namespace crtr::data
