#include "data/formats/tree.h"

#include <algorithm>
#include <memory>

#include "data/names.h"
#include "text/strings.h"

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

void take_group(const Tree& tree, const std::string& group, Part part, const Sink& sink) {
  int visits = 0;
  collect(tree, group, "", visits, part);
  sink.take(part);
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
    if (names_an_episode(entry.name))
      return is_flat && !(entry.is_group && entry.name.starts_with("episode_"));
    return is_flat || !entry.is_group || entry.name == "data" ||
           !has_observations(tree.list(group + entry.name + '/'));
  });
  std::ranges::sort(entries, comes_before, &Tree::Entry::name);
  return entries;
}

/// Minari's ids are the numbers, and the others' are the whole names.
std::string id_of(std::string_view name) {
  constexpr std::string_view kMinari = "episode_";
  const bool numbered =
      name.starts_with(kMinari) && parse_number<std::size_t>(name.substr(kMinari.size()));
  return std::string(numbered ? name.substr(kMinari.size()) : name);
}

}  // namespace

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
  const auto is_data = [](const Tree::Entry& entry) {
    return entry.is_group && entry.name == "data";
  };
  if (episodes.empty() && std::ranges::any_of(tree.list(base), is_data))
    episodes = episodes_in(tree, base = "data/");
  if (episodes.empty()) return take_group(tree, "", blank, sink);
  for (const auto& [name, is_group] : episodes) {
    Part part = blank;
    part.id = id_of(name);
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
