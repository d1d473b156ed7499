#include "data/decide/selection.h"

#include <fmt/ranges.h>

#include "data/decide/fitness.h"
#include "data/decide/keys.h"
#include "data/decide/tracks.h"

namespace crtr::data {
namespace {

/// The most rows of an array that is stored once, and not for each step.
constexpr std::size_t kMostFixed = 16;

template <class Test>
Members those(const Part& part, const Test& test) {
  Members found;
  for (const Member& member : part.members) {
    if (test(member)) found.push_back(&member);
  }
  return found;
}

/// Keeps those that pass, unless none does.
template <class Test>
void prefer(Members& members, const Test& test) {
  if (std::ranges::any_of(members, [&](const Member* member) { return test(*member); }))
    std::erase_if(members, [&](const Member* member) { return !test(*member); });
}

/// Labels and times may lie among the observations, and so may arrays that are the same throughout
/// and stored only once, such as a calibration.
void sift_group(Members& arrays) {
  // Beside padded episodes, a single value for each step has two axes.
  const Members all = arrays;
  const auto is_single = [&](const Member& member) {
    return member.shape.size() == 2 && std::ranges::any_of(all, [&](const Member* other) {
             return other->shape.size() == 3 && other->shape[1] == member.shape[1];
           });
  };
  prefer(arrays, [&](const Member& member) {
    return (is_single(member) ? objection_in_group(member.name, true) : objection_in_group(member))
        .empty();
  });
  const auto rows = [](const Member* member) {
    return member->shape.empty() ? 0 : member->shape[0];
  };
  const std::size_t steps = arrays.empty() ? 0 : rows(std::ranges::max(arrays, {}, rows));
  std::erase_if(arrays, [&](const Member* member) {
    return rows(member) <= kMostFixed && 2 * rows(member) < steps;
  });
}

bool describes_a_camera(const Member* member) {
  return member->shape.size() > 2 && mentions_camera(member->name);
}

Members usual_columns(const Part& part, const Members& used, const Choices& choices) {
  Members columns = those(part, [&](const Member& member) {
    return may_hold_features(part, member) && objection(member).empty() &&
           std::ranges::count(used, &member) == 0 && !is_ignored(part, member, choices);
  });
  const auto is_observed = [](const Member* member) { return names_an_observation(member->name); };
  const bool has_vectors = std::ranges::any_of(columns, [&](const Member* member) {
    return is_observed(member) &&
           (member->shape.size() > 1 || member->name.starts_with("observation.") ||
            is_under(member->name, "observations"));
  });
  if (has_vectors) prefer(columns, [&](const Member& member) { return is_observed(&member); });
  if (std::ranges::any_of(columns, is_observed))
    prefer(columns,
           [](const Member& member) { return meaning_of(member.name) != Meaning::action; });
  return columns;
}

Members usual_arrays(const Part& part, const Choices& choices) {
  const auto usable = [&](const Member& member) {
    return may_hold_features(part, member) && !is_ignored(part, member, choices);
  };
  const Member* unfit = nullptr;
  Members cameras;
  for (const std::string_view group : observation_names()) {
    Members arrays = those(part, [&](const Member& member) {
      return is_under(member.name, group) || is_under(member.name, fmt::format("data/{}", group));
    });
    if (unfit == nullptr && !arrays.empty() && !may_hold_features(part, *arrays[0]))
      unfit = arrays[0];
    std::erase_if(arrays, [&](const Member* member) { return !usable(*member); });
    sift_group(arrays);
    if (!std::ranges::all_of(arrays, describes_a_camera)) return arrays;
    if (cameras.empty()) cameras = arrays;
  }
  if (unfit == nullptr && part.members.size() == 1 && !may_hold_features(part, part.members[0]))
    unfit = part.members.data();
  if (unfit != nullptr && cameras.empty()) return {unfit};
  Members matrices = those(part, [&](const Member& member) {
    return usable(member) && member.shape.size() > 1 && objection(member).empty() &&
           meaning_of(member.name) != Meaning::action && std::ranges::count(cameras, &member) == 0;
  });
  // An episode's first state does not stand in for its steps.
  if (part.role == Part::Role::one_episode)
    std::erase_if(matrices, [](const Member* member) { return member->shape[0] == 1; });
  if (matrices.empty() && !cameras.empty()) return cameras;
  if (matrices.size() == 1) return matrices;
  const Members all = those(part, [](const Member& /*member*/) { return true; });
  fail("cannot tell which of [{}] holds the observations; name it with --keys",
       names_of(matrices.empty() ? all : matrices, ", "));
}

Members own_choice(const Part& part, const Members& used, const Choices& choices) {
  Members members;
  for (const std::string& key : choices.keys) {
    Members named = members_named(part, key);
    const bool is_group = named.size() > 1;
    if (is_group && !key.ends_with('*')) sift_group(named);
    for (const Member* member : named) {
      // A group may hold images too, but what is asked for by its own name must be fit.
      const bool fits = !is_group || may_hold_features(part, *member);
      if (fits && std::ranges::count(members, member) == 0 && !is_ignored(part, *member, choices))
        members.push_back(member);
    }
  }
  if (choices.keys.empty()) {
    members = part.is_table ? usual_columns(part, used, choices) : usual_arrays(part, choices);
    prefer(members, [](const Member& member) { return !is_wide_in_bytes(member); });
  }
  if (members.empty())
    fail("no {} holds features; name some with --keys", part.is_table ? "column" : "array");
  return members;
}

}  // namespace

Members select_members(const Part& part, const Members& used, const Choices& choices,
                       const Precedent& precedent) {
  Members same;
  const std::string* missing = nullptr;
  for (const std::string& name : precedent.arrays) {
    same.push_back(part.find(name));
    if (same.back() == nullptr && missing == nullptr) missing = &name;
  }
  const bool has_all = !same.empty() && missing == nullptr;
  if (has_all && choices.keys.empty()) return same;
  Members own = own_choice(part, used, choices);
  if (has_all && std::ranges::is_permutation(own, same)) return same;
  // One array has no names for its values, so position is all there is to go by.
  const bool by_position = (precedent.arrays.size() == 1 && !precedent.named) ||
                           (own.size() == 1 && (!part.is_table || own[0]->shape.size() > 1));
  if (missing != nullptr && choices.keys.empty() && !by_position)
    within(fmt::format("it lacks what {} (--keys names others in its place)", precedent.whose),
           [&] { part.at(*missing); });
  return own;
}

std::vector<Wanted> wanted_values(const Part& part, const Member& member, std::size_t width,
                                  const Choices& choices) {
  std::vector<Wanted> wanted(width, choices.keys.empty() ? Wanted::if_fit : Wanted::not_at_all);
  const auto mark = [&](const std::vector<std::string>& keys, bool taken) {
    for (const std::string& text : keys) {
      const Key key(part, text);
      if (!key.names(member)) continue;
      if (key.values && key.values->second > width && key.values->second != SIZE_MAX)
        fail("{} has only {} values, so there is no {}", member.name, width, text);
      const bool by_itself = key.is_partial() || (width == 1 && key.exact == &member);
      for (std::size_t i = 0; i < width; ++i) {
        if (!key.names_value(member, i)) continue;
        wanted[i] = !taken                                     ? Wanted::not_at_all
                    : by_itself || wanted[i] == Wanted::surely ? Wanted::surely
                                                               : Wanted::if_fit;
      }
    }
  };
  mark(choices.keys, true);
  mark(choices.ignore, false);
  return wanted;
}

bool holds_no_steps(const Part& part, const Choices& choices, const Precedent& precedent) {
  if (part.role == Part::Role::all_data || part.is_table) return false;
  std::vector<Key> keys;
  keys.reserve(choices.keys.size());
  for (const std::string& key : choices.keys) keys.emplace_back(part, key);
  const Members observed = those(part, [&](const Member& member) {
    if (!keys.empty())
      return std::ranges::any_of(keys, [&](const Key& key) { return key.names(member); });
    return names_an_observation(member.name) ||
           std::ranges::count(precedent.arrays, member.name) > 0;
  });
  const auto is_empty = [](const Member* member) {
    return member->is_numeric() && !member->shape.empty() && member->shape[0] == 0;
  };
  const auto is_text = [](const Member* member) { return member->remark.starts_with("text"); };
  // Steps of anything else show that the observations were lost.
  const auto has_steps = [](const Member& member) {
    return member.shape.size() == 2 && member.shape[0] > kMostFixed;
  };
  if (std::ranges::any_of(part.members, has_steps)) return false;
  if (!observed.empty())
    return std::ranges::any_of(observed, is_empty) &&
           std::ranges::all_of(
               observed, [&](const Member* member) { return is_empty(member) || is_text(member); });
  // What is written once, such as the first state, may be there although no step is.
  const bool may_have_a_row = part.role == Part::Role::one_episode || !precedent.arrays.empty();
  return std::ranges::all_of(part.members, [&](const Member& member) {
    if (member.shape.empty()) return member.is_numeric() || is_text(&member);
    return member.shape[0] == 0 ||
           (may_have_a_row && member.shape[0] == 1 && member.shape.size() <= 2);
  });
}

}  // namespace crtr::data
