#include "data/decide/selection.h"

#include <fmt/ranges.h>

#include "core/limits.h"
#include "data/decide/keys.h"
#include "data/decide/lanes.h"

namespace crtr::data {
namespace {

bool looks_like_images(const Member& member, std::size_t leading) {
  constexpr double kLargestMatrix = 256;
  constexpr std::size_t kSmallestSide = 16;
  const std::span shape(member.shape);
  const auto axes = std::ranges::count_if(shape.subspan(std::min(leading, shape.size())),
                                          [](std::size_t extent) { return extent > 1; });
  const bool has_channels =
      shape.size() > 3 && shape.back() <= 4 &&
      std::min(shape[shape.size() - 2], shape[shape.size() - 3]) >= kSmallestSide;
  return axes > 2 || has_channels || (axes == 2 && member.count(leading) > kLargestMatrix);
}

/// Rows of hundreds of bytes are mostly images, flattened or encoded.
bool is_wide_in_bytes(const Member& member) {
  return member.of_bytes && member.shape.size() == 2 && member.shape[1] > 256;
}

bool is_encoded_image(const Member& member) {
  if (!is_wide_in_bytes(member)) return false;
  const std::vector<double> start = member.load(3);
  return start == std::vector<double>{0xff, 0xd8, 0xff} ||
         start == std::vector<double>{0x89, 'P', 'N'};
}

/// Before the axes are known.
bool may_hold_features(const Part& part, const Member& member) {
  const bool may_be_padded =
      !part.is_table && part.role != Part::Role::one_episode && member.shape.size() > 2;
  return unfitness(member, may_be_padded ? 2 : 1).empty();
}

/// What its name alone says against a member, or else nothing.
std::string_view objection(const Member& member) {
  switch (meaning_of(member.name)) {
    case Meaning::episode:
    case Meaning::index:
      return "an index";
    case Meaning::counter:
    case Meaning::clock:
      return "time";
    case Meaning::end_flag:
    case Meaning::start_flag:
    case Meaning::success:
    case Meaning::label:
      return "a label";
    case Meaning::grouping:
    case Meaning::perhaps_id:
      return member.is_numeric() && is_discrete(member) ? "an index" : "";
    case Meaning::future:
      return "of the next step";
    default:
      return member.kind == Member::Kind::dates ? "time" : "";
  }
}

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

Members usual_columns(const Part& part, const Members& used, const DataChoices& choices) {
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

Members usual_arrays(const Part& part, const DataChoices& choices) {
  const auto usable = [&](const Member& member) {
    return may_hold_features(part, member) && !is_ignored(part, member, choices);
  };
  const Member* unfit = nullptr;
  for (const std::string_view group : observation_names()) {
    Members arrays = those(part, [&](const Member& member) {
      return is_under(member.name, group) || is_under(member.name, fmt::format("data/{}", group));
    });
    if (unfit == nullptr && !arrays.empty() && !may_hold_features(part, *arrays[0]))
      unfit = arrays[0];
    std::erase_if(arrays, [&](const Member* member) { return !usable(*member); });
    if (!arrays.empty()) return arrays;
  }
  if (unfit == nullptr && part.members.size() == 1 && !may_hold_features(part, part.members[0]))
    unfit = part.members.data();
  if (unfit != nullptr) return {unfit};
  const Members matrices = those(part, [&](const Member& member) {
    return usable(member) && member.shape.size() > 1 && objection(member).empty() &&
           meaning_of(member.name) != Meaning::action;
  });
  if (matrices.size() == 1) return matrices;
  const Members all = those(part, [](const Member& /*member*/) { return true; });
  fail("cannot tell which of [{}] holds the observations; name it with --keys",
       names_of(matrices.empty() ? all : matrices, ", "));
}

Members own_choice(const Part& part, const Members& used, const DataChoices& choices) {
  for (const std::string& key : choices.ignore) {
    if (part.role == Part::Role::all_data) members_named(part, key);
  }
  Members members;
  for (const std::string& key : choices.keys) {
    const Members named = members_named(part, key);
    for (const Member* member : named) {
      // A group may hold images too, but what is asked for by its own name must be fit.
      const bool fits = named.size() == 1 || may_hold_features(part, *member);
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

Members select_members(const Part& part, const Members& used, const DataChoices& choices,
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

std::string unfitness(const Member& member, std::size_t leading) {
  if (!member.is_numeric()) return member.remark;
  if (member.shape.empty()) return "a single number";
  if (looks_like_images(member, leading) || is_encoded_image(member))
    return fmt::format("images of shape {}", member.shape);
  if (member.count(leading) < 1) return "empty";
  return member.count(leading) > limits::kValuesPerStep
             ? fmt::format("over the limit of {} values in a step", limits::kValuesPerStep)
             : "";
}

std::string reason_to_leave_out(const Part& part, const Member& member, const Cut& cut,
                                const DataChoices& choices) {
  if (is_ignored(part, member, choices)) return "ignored";
  if (std::string reason = unfitness(member, cut.leading); !reason.empty()) return reason;
  if (is_wide_in_bytes(member)) return "images or other bytes";
  if (const std::string_view reason = objection(member); !reason.empty())
    return std::string(reason);
  return meaning_of(member.name) == Meaning::action ? "actions" : "not selected";
}

std::vector<Wanted> wanted_values(const Part& part, const Member& member, std::size_t width,
                                  const DataChoices& choices) {
  std::vector<Wanted> wanted(width, choices.keys.empty() ? Wanted::if_fit : Wanted::not_at_all);
  const auto mark = [&](const std::vector<std::string>& keys, bool taken) {
    for (const std::string& text : keys) {
      const Key key(part, text);
      if (!key.names(member)) continue;
      if (key.values && key.values->second > width && key.values->second != SIZE_MAX)
        fail("{} has only {} values, so there is no {}", member.name, width, text);
      const auto [first, end] = key.values.value_or(std::pair(0, width));
      const bool by_itself = key.values || (width == 1 && key.is_exactly(member));
      for (std::size_t i = first; i < std::min(end, width); ++i)
        wanted[i] = !taken                                     ? Wanted::not_at_all
                    : by_itself || wanted[i] == Wanted::surely ? Wanted::surely
                                                               : Wanted::if_fit;
    }
  };
  mark(choices.keys, true);
  mark(choices.ignore, false);
  return wanted;
}

}  // namespace crtr::data
