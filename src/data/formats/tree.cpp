#include "data/formats/tree.h"

#include <algorithm>
#include <memory>

#include "core/watch.h"
#include "data/names.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::data {
namespace {

using Entries = std::vector<Tree::Entry>;

constexpr int kDeepestGroup = 8;
/// Links let a small file hold any number of objects.
constexpr int kMostObjects = 1000;

Member open_member(const Tree& tree, const std::string& path, std::string name) {
  try {
    Member member = tree.open(path);
    member.name = std::move(name);
    return member;
  } catch (const Error& error) {
    return Member::unusable(std::move(name), error.what());
  }
}

void collect(const Tree& tree, const std::string& base, const std::string& inner, int& visits,
             Part& part) {
  if (std::ranges::count(inner, '/') > kDeepestGroup + 1)
    fail("groups nest deeper than {}", kDeepestGroup);
  for (const auto& [name, is_group] : tree.list(base + inner)) {
    check_stop();
    if (inner.empty()) visits = 0;
    if (++visits > kMostObjects)
      fail("{} is over the limit of {} arrays and groups", inner.substr(0, inner.find('/')),
           kMostObjects);
    const std::string path = inner + name;
    if (is_group)
      collect(tree, base, path + '/', visits, part);
    else
      part.members.push_back(open_member(tree, base + path, path));
  }
}

/// Adds what describes a group: its attributes, and small arrays that stand in for those.
void add_attributes(const Tree& tree, const std::string& group, Attributes& attributes) {
  for (auto& [name, values] : tree.attributes ? tree.attributes(group) : Attributes())
    attributes[name] = std::move(values);
  for (const auto& [name, is_group] : tree.list(group)) {
    if (is_group || !is_telling(name)) continue;
    const Member array = open_member(tree, group + name, name);
    if (array.words)
      attributes[name] = array.words();
    else if (array.is_numeric() && array.count() == 1)
      attributes[name] = {fmt::to_string(array.load()[0])};
  }
}

/// A list of names belongs to the array that has it as an attribute, to one that it is called
/// after, or else to the only one of its width.
void name_values(const Tree& tree, const std::string& group, Part& part) {
  const auto fits = [](const Member& member, const std::vector<std::string>& names) {
    return member.shape.size() > 1 && member.shape.back() == names.size() &&
           member.value_names.empty();
  };
  for (Member& member : part.members) {
    if (member.shape.size() < 2 || !tree.attributes) continue;
    for (const auto& [name, values] : tree.attributes(group + member.name)) {
      if (names_value_names(name) && fits(member, values)) member.value_names = values;
    }
  }
  Attributes lists = part.attributes;
  for (const Member& member : part.members) {
    if (member.words && names_value_names(member.name))
      lists[std::string(last_name(member.name))] = member.words();
  }
  for (const auto& [name, values] : lists) {
    if (!names_value_names(name)) continue;
    const std::string subject = name.substr(0, name.find_last_of("_."));
    const auto may_own = [&](const Member& member) {
      const Meaning said = meaning_of(member.name);
      return fits(member, values) && said != Meaning::action && said != Meaning::future;
    };
    const bool is_general = subject == name || subject == "joint" || subject == "feature" ||
                            subject == "column" || subject == "motor" ||
                            names_an_observation(subject);
    const bool is_the_only = is_general && std::ranges::count_if(part.members, may_own) == 1;
    for (Member& member : part.members) {
      const std::string_view own = last_name(member.name);
      const bool is_called = own.find(subject) != std::string_view::npos ||
                             (subject == "joint" && (own == "qpos" || own == "qvel"));
      if (is_called ? fits(member, values) : is_the_only && may_own(member))
        member.value_names = values;
    }
  }
}

void take_group(const Tree& tree, const std::string& group, Part part, const Sink& sink) {
  int visits = 0;
  collect(tree, group, "", visits, part);
  add_attributes(tree, group, part.attributes);
  name_values(tree, group, part);
  sink.take(part);
}

bool has_group(const Tree& tree, std::string_view name) {
  return std::ranges::any_of(tree.list(""), [&](const Tree::Entry& entry) {
    return entry.is_group && entry.name == name;
  });
}

bool has_observations(const Entries& entries) {
  return std::ranges::any_of(entries, [](const Tree::Entry& entry) {
    return std::ranges::count(observation_names(), entry.name) > 0;
  });
}

Entries episodes_in(const Tree& tree, const std::string& group) {
  Entries entries = tree.list(group);
  const bool is_flat = has_observations(entries);
  std::erase_if(entries, [&](const Tree::Entry& entry) {
    check_stop();
    if (names_an_episode(entry.name))
      return is_flat && !(entry.is_group && entry.name.starts_with("episode_"));
    return is_flat || !entry.is_group || entry.name == "data" ||
           !has_observations(tree.list(group + entry.name + '/'));
  });
  std::ranges::sort(entries, is_naturally_before, &Tree::Entry::name);
  return entries;
}

/// Minari's ids are the numbers, and the others' are the whole names.
std::string id_of(std::string_view name) {
  constexpr std::string_view kMinari = "episode_";
  const bool numbered =
      name.starts_with(kMinari) && parse_number<std::size_t>(name.substr(kMinari.size()));
  return std::string(numbered ? name.substr(kMinari.size()) : name);
}

/// robomimic lists the episodes of each split in the group `mask`.
void read_split(const Tree& tree, Part& blank) {
  const auto split = std::make_shared<std::map<std::string, bool>>();
  for (const char* group : {"mask", "masks", "split", "splits"}) {
    if (!has_group(tree, group)) continue;
    for (const Tree::Entry& entry : tree.list(fmt::format("{}/", group))) {
      const std::optional<bool> held_out = is_held_out_split(entry.name);
      if (!held_out || entry.is_group) continue;
      const Member list = open_member(tree, fmt::format("{}/{}", group, entry.name), entry.name);
      for (const std::string& name : list.words ? list.words() : std::vector<std::string>())
        (*split)[id_of(name)] |= *held_out;
    }
  }
  if (split->empty()) return;
  blank.held_out = [split](const std::string& id) {
    const auto found = split->find(id);
    return found == split->end() ? std::nullopt : std::optional(found->second);
  };
}

}  // namespace

bool is_telling(std::string_view attribute) {
  return names_a_task(attribute) || names_a_rate(attribute) || names_value_names(attribute) ||
         attribute == "split";
}

Tree Tree::of_paths(std::vector<std::string> paths, decltype(open) open) {
  std::ranges::sort(paths);
  const auto list = [paths = std::move(paths)](const std::string& group) {
    Entries entries;
    for (auto path = std::ranges::lower_bound(paths, group);
         path != paths.end() && path->starts_with(group); ++path) {
      const std::size_t slash = path->find('/', group.size());
      Entry entry{path->substr(group.size(), slash - group.size()), slash != std::string::npos};
      if (entries.empty() || entries.back().name != entry.name) entries.push_back(std::move(entry));
    }
    return entries;
  };
  return {list, std::move(open)};
}

void read_tree(const Tree& tree, const Part& blank, const Sink& sink) {
  std::string base;
  Entries episodes = episodes_in(tree, base);
  if (episodes.empty() && has_group(tree, "data")) episodes = episodes_in(tree, base = "data/");
  Part shared = blank;
  if (!episodes.empty()) add_attributes(tree, "", shared.attributes);
  for (const std::string group : {"meta", "data"}) {
    if (has_group(tree, group)) add_attributes(tree, group + '/', shared.attributes);
  }
  read_split(tree, shared);
  if (episodes.empty()) return take_group(tree, "", std::move(shared), sink);
  for (const auto& [name, is_group] : episodes) {
    Part part = shared;
    part.id = id_of(name);
    part.group = name;
    part.role = names_an_episode(name) ? Part::Role::one_episode : Part::Role::one_of_many;
    if (is_group) {
      take_group(tree, base + name + '/', std::move(part), sink);
    } else {
      part.members.push_back(open_member(tree, base + name, "observations"));
      sink.take(part);
    }
  }
}

}  // namespace crtr::data
