// The JSON of cubing.js, under the names that its versions have used.
#include "core/fail.h"
#include "domains/permutation/json_file.h"
#include "domains/permutation/pieces.h"
#include "text/json_size.h"

namespace crtr::perm {
namespace {

using Names = std::initializer_list<const char*>;

constexpr Names kPatternKeys{"defaultPattern", "startStateData", "startPieces"};

/// Null if `object` has none of them.
const char* key_among(const Json& object, Names names) {
  const auto* const found =
      std::ranges::find_if(names, [&](const char* name) { return object.contains(name); });
  return found == names.end() ? nullptr : *found;
}

const Json& needed(const Json& object, Names names) {
  const char* key = key_among(object, names);
  if (key == nullptr) fail("expected an object with \"{}\"", *names.begin());
  return object[key];
}

std::vector<int> numbers_in(const Json& list, std::string_view orbit) {
  if (!list.is_array()) fail("expected a list of numbers for {}", orbit);
  std::vector<int> numbers;
  for (const Json& entry : list) {
    const auto number = whole_number(entry);
    if (!number) fail("a list for {} holds something other than a whole number", orbit);
    numbers.push_back(*number);
  }
  return numbers;
}

Pattern pattern_in(const Json& object) {
  if (!object.is_object()) fail("expected an object with an entry for each orbit");
  Pattern pattern;
  for (const auto& [orbit, lists] : object.items()) {
    Slots& slots = pattern[orbit];
    slots.pieces = numbers_in(needed(lists, {"pieces", "permutation"}), orbit);
    const char* turns = key_among(lists, {"orientation", "orientationDelta"});
    if (turns != nullptr) slots.turns = numbers_in(lists[turns], orbit);
    const bool has_looks = lists.contains("orientationMod");
    if (has_looks) slots.looks = numbers_in(lists["orientationMod"], orbit);
    // A misspelt key would quietly leave the pieces unturned.
    if (lists.size() > 1U + (turns != nullptr ? 1 : 0) + (has_looks ? 1 : 0))
      fail("{} has a key that is not its pieces, orientation or orientationMod", orbit);
  }
  return pattern;
}

void read_orbits(const Json& orbits, Puzzle& puzzle) {
  if (!orbits.is_structured() || orbits.empty()) fail("expected a list of orbits");
  for (const auto& [key, orbit] : orbits.items()) {
    const Json name = orbits.is_object() ? Json(key) : needed(orbit, {"orbitName"});
    if (!name.is_string()) fail("an orbit's name must be text");
    add_orbit(puzzle,
              {name.get<std::string>(), whole_number(needed(orbit, {"numPieces"})).value_or(0),
               whole_number(needed(orbit, {"numOrientations", "orientations"})).value_or(0)});
  }
}

}  // namespace

Puzzle read_kpuzzle(const JsonFile& file) {
  const Json& root = file.root();
  const auto place_of = [&](const char* key) {
    return file.place_of(key == nullptr ? 0 : file.key_at(key));
  };
  Puzzle puzzle;
  within(place_of("orbits"), [&] { read_orbits(root["orbits"], puzzle); });
  puzzle.goal = within(place_of(key_among(root, kPatternKeys)),
                       [&] { return labels_of(puzzle, pattern_in(needed(root, kPatternKeys))); });
  if (!root.contains("moves") || !root["moves"].is_object() || root["moves"].empty())
    fail("{}: expected \"moves\", an object with an entry for each move", place_of("moves"));
  std::size_t at = file.key_at("moves");
  for (const auto& move : root["moves"].items()) {
    at = file.key_at(move.key(), at);
    try {
      puzzle.add(move.key(), move_of(puzzle, pattern_in(move.value())));
    } catch (const Error& error) {
      fail("{}: move {}: {}", file.place_of(at), move.key(), error.what());
    }
  }
  const char* key = key_among(root, {"derivedMoves", "experimentalDerivedMoves"});
  if (key == nullptr || root[key].is_null()) return puzzle;
  std::vector<Derived> derived;
  at = file.key_at(key);
  for (const auto& move : root[key].items()) {
    at = file.key_at(move.key(), at);
    if (!root[key].is_object() || !move.value().is_string())
      fail("{}: a derived move must be a name and a sequence of moves", file.place_of(at));
    derived.push_back({move.key(), move.value().get<std::string>(), file.place_of(at)});
  }
  add_derived_moves(puzzle, std::move(derived));
  return puzzle;
}

Labels parse_kpattern(const Puzzle& puzzle, std::string_view text) {
  check_json_size(text);
  const Json object = Json::parse(text, nullptr, false);
  if (object.is_discarded()) fail("this is not JSON");
  return labels_of(puzzle,
                   pattern_in(object.contains("patternData") ? object["patternData"] : object));
}

}  // namespace crtr::perm
