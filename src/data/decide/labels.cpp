#include "data/decide/labels.h"

#include <unordered_set>

#include "core/watch.h"
#include "data/decide/tracks.h"
#include "io/bytes.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

using Texts = std::vector<std::string>;

/// A member may have a word for each row, for each episode or for all. Empty if it has none of
/// those.
Texts words_by_episode(const Member& member, const Cut& cut) {
  const std::size_t episodes = cut.episodes.size();
  Texts words = member.words ? member.words() : Texts();
  const double count = member.words ? static_cast<double>(words.size()) : member.count();
  const bool each_row = count == static_cast<double>(cut.rows);
  if (!member.words && !member.texts && !member.is_numeric()) return {};
  if (!each_row && count != static_cast<double>(episodes) && count != 1) return {};
  std::vector<std::pair<std::size_t, std::size_t>> wanted;  // A place, and its episode.
  for (std::size_t episode = 0; episode < episodes; ++episode) {
    const std::vector<Track::Stretch>& stretches = cut.episodes[episode].stretches;
    if (!stretches.empty())
      wanted.emplace_back(each_row ? stretches[0].first : count == 1 ? 0 : episode, episode);
  }
  std::ranges::sort(wanted);
  const ReadText next = member.words ? [&, at = std::size_t{0}]() mutable { return words[at++]; }
                                     : read_texts(member);
  Texts found(episodes);
  std::string word;
  std::size_t taken = 0;
  for (const auto& [place, episode] : wanted) {
    for (; taken <= place; word = next()) check_stop_at(taken++);
    found[episode] = word;
  }
  return found;
}

/// From the members, of which words are better than numbers, or else from an attribute.
Texts labels_by(const Part& part, const Cut& cut, bool (*is_called)(std::string_view)) {
  for (const bool numeric : {false, true}) {
    for (const Member& member : part.members) {
      if (member.is_numeric() != numeric || !is_called(member.name) ||
          (numeric && !member.shape.empty() && !is_discrete(member)))
        continue;
      if (Texts words = words_by_episode(member, cut); !words.empty()) return words;
    }
  }
  Texts words(cut.episodes.size());
  for (const auto& [name, values] : part.attributes) {
    if (!is_called(name) || values.size() != 1) continue;
    std::ranges::fill(words, values[0]);
    break;
  }
  return words;
}

}  // namespace

std::vector<std::string> task_labels(const Part& part, const Cut& cut) {
  return labels_by(part, cut, names_a_task);
}

std::vector<std::optional<bool>> split_labels(const Part& part, const Cut& cut) {
  std::vector<std::optional<bool>> labels;
  for (const std::string& word : labels_by(
           part, cut, [](std::string_view name) { return lowercase(last_name(name)) == "split"; }))
    labels.push_back(is_held_out_split(word));
  return labels;
}

std::vector<std::optional<bool>> success_labels(const Part& part, const Cut& cut) {
  std::vector<std::optional<bool>> labels(cut.episodes.size());
  const auto note = [&](std::size_t episode, double value) {
    if (!std::isnan(value)) labels[episode] = labels[episode].value_or(false) || value > 0.5;
  };
  Members members = meaning(part, Meaning::success);
  for (const Member& member : part.members) {
    if (meaning_in_group(member.name) == Meaning::success) members.push_back(&member);
  }
  for (const Member* member : members) {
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
  for (const Track& track : cut.episodes) {
    for (const std::size_t row : track.rows()) {
      const Provenance::Frame frame{std::llround(indices[row]), std::llround(steps[row])};
      frames.append(bytes_of<Provenance::Frame>({&frame, 1}));
    }
  }
}

void make_ids_unique(Collection& all) {
  using Episode = Collection::Episode;
  const auto take_if_unique = [&](const auto& id_of) {
    std::vector<std::string> ids;
    ids.reserve(all.episodes.size());
    for (const Episode& episode : all.episodes) {
      check_stop_at(ids.size());
      ids.push_back(id_of(episode));
    }
    if (std::unordered_set<std::string_view>(ids.begin(), ids.end()).size() < ids.size())
      return false;
    for (std::size_t i = 0; i < ids.size(); ++i) all.episodes[i].id = std::move(ids[i]);
    return true;
  };
  const auto with_scope = [&](const Episode& episode) {
    const std::string& scope = all.scopes[episode.file].name;
    if (scope.empty()) return episode.id;
    return episode.is_named_after_file
               ? scope + episode.id.substr(std::min(episode.id.find('#'), episode.id.size()))
               : scope + '/' + episode.id;
  };
  const bool unique = take_if_unique([](const Episode& episode) { return episode.id; }) ||
                      take_if_unique(with_scope) || take_if_unique([&](const Episode& episode) {
                        return all.files[episode.file] + '/' + episode.id;
                      });
  if (!unique) fail("two episodes have the same id in the same file; is a path given twice?");
}

}  // namespace crtr::data
