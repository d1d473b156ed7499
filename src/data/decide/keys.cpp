#include "data/decide/keys.h"

#include "data/names.h"
#include "text/strings.h"

namespace crtr::data {

Key::Key(const Part& part, const std::string& text) : name(text), exact(part.find(text)) {
  const std::size_t bracket = text.rfind('[');
  if (exact != nullptr || bracket == std::string::npos || !text.ends_with(']')) return;
  const std::string_view range =
      std::string_view(text).substr(bracket + 1, text.size() - bracket - 2);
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
  name.resize(bracket);
  exact = part.find(name);
}

bool Key::names(const Member& member) const {
  if (exact != nullptr) return &member == exact;
  if (name.ends_with('*'))
    return member.name.starts_with(std::string_view(name).substr(0, name.size() - 1));
  if (is_under(member.name, name)) return true;
  const std::string_view inner = std::string_view(member.name).substr(member.name.find('/') + 1);
  return (is_under(inner, name) || member.name.ends_with('/' + name)) &&
         meaning_of(member.name) != Meaning::future;
}

Members members_named(const Part& part, const std::string& text) {
  const Key key(part, text);
  Members found;
  for (const Member& member : part.members) {
    if (key.names(member)) found.push_back(&member);
  }
  return found.empty() ? Members{&part.at(key.name)} : found;
}

bool is_ignored(const Part& part, const Member& member, const DataChoices& choices) {
  return std::ranges::any_of(choices.ignore, [&](const std::string& text) {
    const Key key(part, text);
    return !key.values && key.names(member);
  });
}

}  // namespace crtr::data
