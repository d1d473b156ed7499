#include "data/decide/collection.h"

#include "core/watch.h"
#include "data/decide/tracks.h"
#include "io/bytes.h"
#include "text/user_names.h"

namespace crtr::data {

std::string Collection::name_of(const Value& value) const {
  const Array& array = arrays[value.array];
  return array.width == 1 ? array.name : fmt::format("{}[{}]", array.name, value.index);
}

std::string Collection::title_of(const Value& value) const {
  const Array& array = arrays[value.array];
  const bool is_named =
      array.width > 1 && !array.value_names.empty() && !array.value_names[value.index].empty();
  return is_named ? fmt::format("{}[{}]", array.name, array.value_names[value.index])
                  : name_of(value);
}

std::string Collection::place_of(std::size_t episode, std::size_t step) const {
  const Episode& own = episodes[episode];
  const bool needs_file = files.size() > 1 && !own.is_named_after_file;
  return fmt::format("step {} of episode {}{}", step, shown_name(own.id),
                     needs_file ? " in " + shown_name(files[own.file]) : "");
}

Collection::Piece Collection::whole(std::size_t episode) const {
  return {episode, whole_track(starts[episode], length(episode))};
}

void Collection::rearrange(const std::vector<Piece>& pieces) {
  constexpr std::size_t kValuesAtOnce = 1 << 16;
  check_episode_count(pieces.size());
  Track all;
  std::vector<std::size_t> new_starts{0};
  std::vector<Episode> new_episodes;
  for (const auto& [like, own] : pieces) {
    for (const auto& [first, count] : own.stretches) all.add(first, count);
    new_starts.push_back(new_starts.back() + own.length());
    new_episodes.push_back(episodes[like]);
    new_episodes.back().id += own.id;
  }
  if (all.stretches.size() != 1 || all.length() != starts.back()) {
    const StepStore& old = steps.value();
    const std::size_t at_once = std::max<std::size_t>(1, kValuesAtOnce / old.width());
    StepStore store(old.width());
    const auto new_frames = std::make_shared<Spool>(limits::kMegabyte);
    std::vector<double> rows;
    std::vector<Provenance::Frame> own;
    for (const auto& [first, count] : all.stretches) {
      for (std::size_t done = 0; done < count; done += at_once) {
        check_stop();
        old.read(first + done, std::min(at_once, count - done), rows);
        store.add(rows);
        if (!has_frames()) continue;
        own.resize(rows.size() / old.width());
        frames->read((first + done) * sizeof(Provenance::Frame),
                     std::as_writable_bytes(std::span(own)));
        new_frames->append(bytes_of<Provenance::Frame>(own));
      }
    }
    steps = std::move(store);
    frames = new_frames;
  }
  times = std::make_shared<Spool>();
  starts = std::move(new_starts);
  episodes = std::move(new_episodes);
}

}  // namespace crtr::data
