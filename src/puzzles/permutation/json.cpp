#include <algorithm>

#include "core/fail.h"
#include "puzzles/permutation/json_file.h"
#include "puzzles/permutation/pieces.h"

namespace crtr::perm {
namespace {

std::string word(const Json& value) {
  if (const auto number = whole_number(value)) return std::to_string(*number);
  if (!value.is_string())
    fail("expected text or a whole number, not {}", value.dump().substr(0, 40));
  return value.get<std::string>();
}

void read_goal(const JsonFile& source, Puzzle& puzzle) {
  const Json& file = source.root();
  // Passing over another spelling of "goal" would quietly solve for the wrong one.
  for (const char* other : {"Goal", "GOAL", "goals", "central_state", "solution_state", "target"}) {
    if (file.contains(other))
      fail(R"({}: the goal must be called "goal", not "{}")", source.place_of(source.key_at(other)),
           other);
  }
  const Json goal = file.value("goal", Json());
  within(source.place_of(source.key_at("goal")), [&] {
    if (goal.is_null()) return;
    if (goal.is_string()) puzzle.goal = split_labels(goal.get<std::string>());
    for (const Json& label : goal.is_array() ? goal : Json::array()) {
      const std::string& text = puzzle.goal.emplace_back(word(label));
      if (split_labels(text) != Labels{text})
        fail("the label {:?} cannot stand in a line of labels", text);
    }
    if (puzzle.goal.size() != puzzle.moves[0].size()) {
      fail("the goal has {} labels, and the moves have {} entries", puzzle.goal.size(),
           puzzle.moves[0].size());
    }
  });
}

}  // namespace

Puzzle read_json(const Text& text) {
  const JsonFile source(text);
  const Json& file = source.root();
  if (file.is_object() && file.contains("orbits")) return read_kpuzzle(source);
  if (!file.is_object() || !file.contains("actions") || !file["actions"].is_array() ||
      file["actions"].empty()) {
    throw Error(
        text.at(0, R"(expected an object with "actions", a list of permutations, or a KPuzzle)"));
  }
  const Json& actions = file["actions"];
  const Json names = file.value("names", Json());
  if (!names.is_null() && (!names.is_array() || names.size() != actions.size())) {
    fail("{}: there are {} actions, so names must be a list of as many",
         source.place_of(source.key_at("names")), actions.size());
  }
  Puzzle puzzle;
  std::size_t at = source.text().find('[', source.key_at("actions"));
  for (std::size_t i = 0; i < actions.size(); ++i) {
    at = std::min(source.text().find('[', at + 1), source.text().size());
    try {
      const std::string name = names.is_null() ? std::to_string(i) : word(names[i]);
      puzzle.add(name, whole_numbers(actions[i], name));
    } catch (const Error& error) {
      fail("{}: {}", source.place_of(at), error.what());
    }
  }
  read_goal(source, puzzle);
  return puzzle;
}

std::string to_json(const Puzzle& puzzle) {
  // In ASCII, since reading text turns some other characters into spaces.
  return Json{{"actions", puzzle.moves}, {"names", puzzle.names}, {"goal", puzzle.goal}}.dump(
      -1, ' ', true);
}

}  // namespace crtr::perm
