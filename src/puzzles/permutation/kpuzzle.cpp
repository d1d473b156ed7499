// The JSON of cubing.js, under the names that its versions have used.
#include "core/fail.h"
#include "io/json_size.h"
#include "puzzles/permutation/json_file.h"
#include "puzzles/permutation/pieces.h"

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

/// As in cubing.js, an orbit that the puzzle does not list is not part of it. But where a listed
/// one is missing, the other may be its name misspelt, and stays to be refused.
Pattern pattern_for(const Puzzle& puzzle, const Json& object) {
  Pattern pattern = pattern_in(object);
  Pattern listed;
  for (const Orbit& orbit : puzzle.orbits) {
    if (!pattern.contains(orbit.name)) return pattern;
    listed[orbit.name] = pattern[orbit.name];
  }
  return listed;
}

/// The order of an object's keys means nothing, so it must not number the moves.
std::map<std::string, const Json*> by_name(const Json& object) {
  std::map<std::string, const Json*> entries;
  for (const auto& entry : object.items()) entries[entry.key()] = &entry.value();
  return entries;
}

int count_in(const Json& orbit, Names names) {
  const auto count = whole_number(needed(orbit, names));
  if (!count) fail("{} must be a whole number", *names.begin());
  return *count;
}

void read_orbits(const Json& orbits, Puzzle& puzzle) {
  if (!orbits.is_structured() || orbits.empty()) fail("expected a list of orbits");
  const auto add = [&](const Json& name, const Json& orbit) {
    if (!name.is_string()) fail("an orbit's name must be text");
    add_orbit(puzzle, {name.get<std::string>(), count_in(orbit, {"numPieces"}),
                       count_in(orbit, {"numOrientations", "orientations"})});
  };
  if (orbits.is_array()) {
    for (const Json& orbit : orbits) add(needed(orbit, {"orbitName"}), orbit);
  } else {
    for (const auto& [name, orbit] : by_name(orbits)) add(name, *orbit);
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
  puzzle.goal = within(place_of(key_among(root, kPatternKeys)), [&] {
    return labels_of(puzzle, pattern_for(puzzle, needed(root, kPatternKeys)));
  });
  if (!root.contains("moves") || !root["moves"].is_object() || root["moves"].empty())
    fail("{}: expected \"moves\", an object with an entry for each move", place_of("moves"));
  for (const auto& [name, move] : by_name(root["moves"])) {
    try {
      puzzle.add(name, move_of(puzzle, pattern_for(puzzle, *move)));
    } catch (const Error& error) {
      fail("{}: move {}: {}", file.place_of(file.key_at(name, file.key_at("moves"))), name,
           error.what());
    }
  }
  const char* key = key_among(root, {"derivedMoves", "experimentalDerivedMoves"});
  if (key == nullptr || root[key].is_null()) return puzzle;
  if (!root[key].is_object()) fail("{}: expected an object of derived moves", place_of(key));
  std::vector<Derived> derived;
  for (const auto& [name, moves] : by_name(root[key])) {
    const std::string place = file.place_of(file.key_at(name, file.key_at(key)));
    if (!moves->is_string()) fail("{}: a derived move must be a sequence of moves, as text", place);
    derived.push_back({name, moves->get<std::string>(), place});
  }
  add_derived_moves(puzzle, std::move(derived));
  return puzzle;
}

Labels parse_kpattern(const Puzzle& puzzle, std::string_view text) {
  check_json_size(text);
  const Json object = Json::parse(text, nullptr, false);
  if (object.is_discarded()) fail("this is not JSON");
  return labels_of(
      puzzle, pattern_for(puzzle, object.contains("patternData") ? object["patternData"] : object));
}

}  // namespace crtr::perm
