#include "crtr/choice.h"
#include "data/decide/fitness.h"
#include "data/decide/selection.h"
#include "data/decide/times.h"
#include "data/decide/tracks.h"
#include "migrate/reading.h"
#include "text/strings.h"

// These rules are frozen. They share no names with today's, which may grow.
namespace crtr::migrate {
namespace {

using data::Extraction, data::Member, data::Members, data::Part, data::Track;

constexpr auto kEpisodeNames =
    name_list("episode", "ep", "trajectory", "traj", "demo", "demonstration", "rollout", "trial");
constexpr auto kTimeNames = name_list("step", "timestep", "frame", "t", "time", "timestamp",
                                      "seconds", "times", "timems", "datetime", "date");
constexpr auto kIndexNames = name_list("", "index", "idx", "id", "row", "unnamed0");

bool was_called(std::string_view heading, std::span<const std::string_view> names) {
  std::string key = lowercase(heading.substr(0, heading.find_first_of("([")));
  std::erase_if(key, [](char c) { return is_ascii(c) && !is_letter(c) && !is_digit(c); });
  return std::ranges::any_of(names, [&](std::string_view name) {
    if (!key.starts_with(name)) return false;
    const std::string rest = key.substr(name.size());
    return rest.empty() ||
           (name.size() > 1 &&
            std::ranges::count(name_list("id", "idx", "index", "number", "no"), rest) > 0);
  });
}

Extraction extract_table(const Part& part) {
  Extraction extraction{.cut = {.rows = part.members[0].shape[0]}};
  const Member* episode = nullptr;
  const Member* time = nullptr;
  for (const Member& column : part.members) {
    const bool is_numbers = column.kind == Member::Kind::numbers && column.shape.size() == 1;
    if (was_called(column.name, kEpisodeNames)) {
      if (episode == nullptr) episode = &column;
    } else if (was_called(column.name, kTimeNames)) {
      if (time == nullptr && is_numbers) time = &column;
    } else if (is_numbers && !was_called(column.name, kIndexNames)) {
      extraction.members.push_back(&column);
    }
  }
  if (episode == nullptr || extraction.members.empty())
    fail("there is no column called episode, or none with features");
  extraction.cut.episodes = by_keys(part, {episode}, extraction.cut.rows);
  if (time == nullptr) return extraction;
  const std::vector<double> times = load_times(part, *time);
  for (Track& track : extraction.cut.episodes) sort_track(part, times, track);
  return extraction;
}

Members find_observations(const Part& part) {
  Members found;
  for (const std::string_view name : {"observations", "obs", "trajectories", "states"}) {
    for (const Member& member : part.members) {
      if (member.name == name || member.name.starts_with(fmt::format("{}/", name)))
        found.push_back(&member);
    }
    if (!found.empty()) return found;
  }
  for (const Member& member : part.members) {
    if (member.shape.size() > 1) found.push_back(&member);
  }
  if (found.size() != 1) fail("cannot tell which array holds the observations");
  return found;
}

Extraction extract_arrays(const Part& part) {
  Extraction extraction{find_observations(part)};
  for (const Member* member : extraction.members) {
    if (!member->is_numeric() || member->shape.empty() ||
        member->shape[0] != extraction.members[0]->shape.at(0))
      fail("{} does not hold numbers for each step", member->name);
  }
  check_size(part, extraction.members);
  const Member& example = *extraction.members[0];
  const std::size_t rows = example.shape[0];
  const auto for_each_row = [&](const Member* flags) {
    return flags != nullptr && flags->count() == static_cast<double>(rows);
  };
  if (part.format != "HDF5" && example.shape.size() > 2 && !for_each_row(part.find("terminals"))) {
    const auto lengths = std::ranges::find_if(part.members, [](const Member& member) {
      return member.name == "lens" || member.name.ends_with("_lens") ||
             member.name.ends_with("lengths") || member.name == "length";
    });
    extraction.cut = cut_padded(example, lengths == part.members.end() ? nullptr : &*lengths);
    return extraction;
  }
  Members flags;
  for (const char* name : {"terminals", "timeouts", "terminations", "truncations", "dones"}) {
    if (part.role != Part::Role::one_episode && for_each_row(part.find(name)))
      flags.push_back(part.find(name));
  }
  extraction.cut.rows = rows;
  split_track(data::whole_track(0, rows), flagged(part, flags, rows), {}, extraction.cut.episodes);
  return extraction;
}

}  // namespace

Extraction extract_as_version_0(const Part& part, const data::Choices& /*choices*/,
                                const data::Precedent& precedent, data::Notes& notes) {
  Extraction extraction = part.is_table ? extract_table(part) : extract_arrays(part);
  if (part.is_table && precedent.named)
    extraction.members = select_members(part, {}, {}, precedent);
  for (const Member* member : extraction.members) {
    if (const std::string reason = unfitness(*member, extraction.cut.leading);
        !reason.empty() && !member->of_bytes)
      fail("{}: {}", member->name, reason);
  }
  notes.episodes("as they were read when the run began");
  notes.order("likewise");
  return extraction;
}

}  // namespace crtr::migrate
