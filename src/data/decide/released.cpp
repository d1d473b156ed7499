#include <fmt/ranges.h>

#include "crtr/choice.h"
#include "data/decide/fitness.h"
#include "data/decide/lanes.h"
#include "data/decide/plan.h"
#include "data/decide/selection.h"
#include "data/decide/times.h"
#include "text/strings.h"

// These rules are frozen. They share no names with today's, which may grow.
namespace crtr::data {
namespace {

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

Plan plan_table(const Part& part) {
  Plan plan{.cut = {.rows = part.members[0].shape[0]}};
  const Member* episode = nullptr;
  const Member* time = nullptr;
  for (const Member& column : part.members) {
    const bool is_numbers = column.kind == Member::Kind::numbers && column.shape.size() == 1;
    if (was_called(column.name, kEpisodeNames)) {
      if (episode == nullptr) episode = &column;
    } else if (was_called(column.name, kTimeNames)) {
      if (time == nullptr && is_numbers) time = &column;
    } else if (is_numbers && !was_called(column.name, kIndexNames)) {
      plan.members.push_back(&column);
    }
  }
  if (episode == nullptr || plan.members.empty())
    fail("there is no column called episode, or none with features");
  plan.cut.episodes = by_keys(part, {episode}, plan.cut.rows);
  if (time == nullptr) return plan;
  const std::vector<double> times = load_times(part, *time);
  for (Lane& lane : plan.cut.episodes) sort_lane(part, times, lane);
  return plan;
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

Plan plan_arrays(const Part& part) {
  Plan plan{find_observations(part)};
  for (const Member* member : plan.members) {
    if (!member->is_numeric() || member->shape.empty() ||
        member->shape[0] != plan.members[0]->shape.at(0))
      fail("{} does not hold numbers for each step", member->name);
  }
  check_size(part, plan.members);
  const Member& example = *plan.members[0];
  const std::size_t rows = example.shape[0];
  const auto for_each_row = [&](const Member* flags) {
    return flags != nullptr && flags->count() == static_cast<double>(rows);
  };
  if (part.format != "HDF5" && example.shape.size() > 2 && !for_each_row(part.find("terminals"))) {
    const auto lengths = std::ranges::find_if(part.members, [](const Member& member) {
      return member.name == "lens" || member.name.ends_with("_lens") ||
             member.name.ends_with("lengths") || member.name == "length";
    });
    plan.cut = cut_padded(example, lengths == part.members.end() ? nullptr : &*lengths);
    return plan;
  }
  Members flags;
  for (const char* name : {"terminals", "timeouts", "terminations", "truncations", "dones"}) {
    if (part.role != Part::Role::one_episode && for_each_row(part.find(name)))
      flags.push_back(part.find(name));
  }
  plan.cut.rows = rows;
  split_lane(whole_lane(0, rows), flagged(part, flags, rows), {}, plan.cut.episodes);
  return plan;
}

}  // namespace

Plan plan_as_released(const Part& part, const Precedent& precedent, Notes& notes) {
  Plan plan = part.is_table ? plan_table(part) : plan_arrays(part);
  if (part.is_table && precedent.named) plan.members = select_members(part, {}, {}, precedent);
  for (const Member* member : plan.members) {
    if (const std::string reason = unfitness(*member, plan.cut.leading);
        !reason.empty() && !member->of_bytes)
      fail("{}: {}", member->name, reason);
  }
  notes.episodes("as release 0.1 read them, since the run began there");
  notes.order("likewise");
  return plan;
}

}  // namespace crtr::data
