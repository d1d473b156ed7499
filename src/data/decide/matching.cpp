#include "data/decide/matching.h"

#include <numeric>

#include "data/decide/views.h"
#include "data/names.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

using Names = std::vector<std::string>;
using Places = std::vector<std::size_t>;

/// Where `own` has each of the `wanted`. An empty name stands for any value that is left, or none.
std::optional<Places> places_of(const Names& wanted, const Names& own) {
  std::multimap<std::string, std::size_t> left;
  for (std::size_t place = 0; place < own.size(); ++place)
    left.emplace(lowercase(own[place]), place);
  Places places(wanted.size(), SIZE_MAX);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].empty()) continue;
    const auto [found, end] = left.equal_range(lowercase(wanted[i]));
    if (found == end) return std::nullopt;
    places[i] = found->second;
    left.erase(found);
  }
  Places rest;
  for (const auto& [name, place] : left) rest.push_back(place);
  std::ranges::sort(rest, std::greater());
  for (std::size_t& place : places) {
    if (place != SIZE_MAX || rest.empty()) continue;
    place = rest.back();
    rest.pop_back();
  }
  return places;
}

/// The wanted values of any array that has them all. An action has its joints' names too.
std::optional<Member> from_another_array(const Part& part, const Names& wanted) {
  for (const Member& member : part.members) {
    const Meaning said = meaning_of(member.name);
    if (member.value_names.empty() || said == Meaning::action || said == Meaning::future) continue;
    if (const auto places = places_of(wanted, member.value_names)) return picked(member, *places);
  }
  return std::nullopt;
}

std::optional<Member> from_columns(const Part& part, const Names& wanted) {
  const auto named = std::ranges::find_if_not(wanted, &std::string::empty);
  if (!part.is_table || named == wanted.end()) return std::nullopt;
  std::vector<Member> columns;
  for (const std::string& name : wanted) {
    const Member* column = part.find(name.empty() ? *named : name);
    if (column == nullptr || !column->is_numeric() || column->shape.size() != 1)
      return std::nullopt;
    columns.push_back(*column);
    columns.back().name = name;
  }
  return stacked(std::move(columns), "");
}

[[noreturn]] void refuse_names(const Precedent& precedent, const Names& wanted,
                               const Member& array) {
  const auto listed_names = [](Names names) {
    std::erase(names, "");
    return listed(names);
  };
  fail("the names of the values of {} are {}, but {} {}{}", array.name,
       listed_names(array.value_names), precedent.whose, listed_names(wanted),
       wanted.size() == array.value_names.size()
           ? "; say --assume same-order if they are the same values in that order"
           : "");
}

}  // namespace

std::optional<Part> arranged_as(const Precedent& precedent, const Part& part,
                                const Choices& choices) {
  std::optional<Part> arranged;
  if (choices.assumes(Assumption::same_order)) return arranged;
  const auto members = [&]() -> std::vector<Member>& {
    return (arranged ? *arranged : arranged.emplace(part)).members;
  };
  for (std::size_t i = 0; i < precedent.arrays.size(); ++i) {
    const std::string& name = precedent.arrays[i];
    const Names wanted = precedent.named                    ? Names{name}
                         : i < precedent.value_names.size() ? precedent.value_names[i]
                                                            : Names();
    if (wanted.empty()) continue;
    if (const Member* own = part.find(name)) {
      if (precedent.named || own->value_names.empty()) continue;
      const std::optional<Places> places = places_of(wanted, own->value_names);
      if (!places) refuse_names(precedent, wanted, *own);
      Places as_they_are(own->value_names.size());
      std::iota(as_they_are.begin(), as_they_are.end(), 0);
      if (*places != as_they_are) members()[own - part.members.data()] = picked(*own, *places);
    } else if (choices.keys.empty()) {
      std::optional<Member> found = from_another_array(part, wanted);
      if (!found && !precedent.named) found = from_columns(part, wanted);
      if (!found) continue;
      found->name = name;
      members().push_back(std::move(*found));
    }
  }
  return arranged;
}

}  // namespace crtr::data
