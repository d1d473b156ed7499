#include "data/decide/keys.h"

#include "data/names.h"
#include "text/strings.h"

namespace crtr::data {

namespace {

bool matches(std::string_view name, std::string_view pattern) {
  return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                                : lowercase(name) == lowercase(pattern);
}

bool has_value(const Member& member, std::string_view pattern) {
  return std::ranges::any_of(member.value_names,
                             [&](const std::string& name) { return matches(name, pattern); });
}

}  // namespace

Key::Key(const Part& part, const std::string& text) : name(text), exact(part.find(text)) {
  const auto is_a_value = [&](std::string_view pattern) {
    return std::ranges::any_of(part.members,
                               [&](const Member& member) { return has_value(member, pattern); });
  };
  if (exact != nullptr) return;
  if (is_a_value(text) &&
      std::ranges::none_of(part.members, [&](const Member& member) { return names(member); })) {
    value_name = std::exchange(name, "");
    return;
  }
  const std::size_t bracket = text.rfind('[');
  if (bracket == std::string::npos || !text.ends_with(']')) return;
  const std::string_view range =
      std::string_view(text).substr(bracket + 1, text.size() - bracket - 2);
  name.resize(bracket);
  exact = part.find(name);
  if (range.find_first_not_of("0123456789:") != std::string_view::npos && is_a_value(range)) {
    value_name = range;
    return;
  }
  const std::size_t colon = range.find(':');
  const auto number = [&](std::string_view digits, std::size_t if_empty) {
    const auto value = digits.empty() && colon != std::string_view::npos
                           ? if_empty
                           : parse_number<std::size_t>(digits);
    if (!value) fail("cannot read {}; values are named like state[3] or state[3:7]", text);
    return *value;
  };
  const std::size_t first = number(range.substr(0, colon), 0);
  values = {first, colon == std::string_view::npos ? first + 1
                                                   : number(range.substr(colon + 1), SIZE_MAX)};
}

bool Key::names(const Member& member) const {
  if (!value_name.empty() && !has_value(member, value_name)) return false;
  if (exact != nullptr) return &member == exact;
  if (name.empty()) return !value_name.empty();
  if (name.ends_with('*'))
    return member.name.starts_with(std::string_view(name).substr(0, name.size() - 1));
  if (is_under(member.name, name)) return true;
  const std::string_view inner = std::string_view(member.name).substr(member.name.find('/') + 1);
  return (is_under(inner, name) || member.name.ends_with('/' + name)) &&
         meaning_of(member.name) != Meaning::future;
}

bool Key::names_value(const Member& member, std::size_t index) const {
  if (values) return index >= values->first && index < values->second;
  return value_name.empty() ||
         matches(member.value_names[index % member.value_names.size()], value_name);
}

Members members_named(const Part& part, const std::string& text) {
  const Key key(part, text);
  Members found;
  for (const Member& member : part.members) {
    if (key.names(member)) found.push_back(&member);
  }
  // An action has its joints' names too.
  const auto is_other = [](const Member* member) { return !names_an_observation(member->name); };
  if (key.name.empty() && !std::ranges::all_of(found, is_other)) std::erase_if(found, is_other);
  if (!found.empty()) return found;
  std::vector<std::string> known;
  known.reserve(part.members.size());
  for (const Member& member : part.members) known.push_back(member.name);
  for (const Member& member : part.members) {
    for (const std::string& name : member.value_names) {
      if (std::ranges::count(known, name) == 0) known.push_back(name);
    }
  }
  refuse_unknown(part.is_table ? "column" : "array", key.value_name.empty() ? key.name : text,
                 known);
}

void IgnoredNames::look_in(const Part& part) {
  constexpr std::size_t kMostKnown = 10'000;
  std::erase_if(unmatched_, [&](const std::string& word) {
    const Key key(part, word);
    return std::ranges::any_of(part.members,
                               [&](const Member& member) { return key.names(member); });
  });
  of_table_ = part.is_table;
  for (const Member& member : part.members) {
    if (unmatched_.empty() || known_.size() > kMostKnown) return;
    known_.insert(member.name);
    known_.insert(member.value_names.begin(), member.value_names.end());
  }
}

void IgnoredNames::check(const Decision& decision) {
  Part others{.is_table = of_table_};
  for (const auto& [name, reason] : decision.left_out) others.members.push_back({.name = name});
  look_in(others);
  const std::vector<std::string> known(known_.begin(), known_.end());
  if (!unmatched_.empty())
    within("--ignore",
           [&] { refuse_unknown(of_table_ ? "column" : "array", unmatched_[0], known); });
}

bool is_ignored(const Part& part, const Member& member, const Choices& choices) {
  return std::ranges::any_of(choices.ignore, [&](const std::string& text) {
    const Key key(part, text);
    return !key.is_partial() && key.names(member);
  });
}

}  // namespace crtr::data
