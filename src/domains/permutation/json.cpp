#include "domains/permutation/json.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "core/fail.h"
#include "core/limits.h"
#include "crtr/choice.h"

namespace crtr::perm {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kMostKeys = 1000;

std::optional<int> whole_number(const Json& value) {
  if (!value.is_number()) return std::nullopt;
  const auto number = value.get<double>();
  if (number != std::floor(number) || std::abs(number) > 1e9) return std::nullopt;
  return static_cast<int>(number);
}

std::string word(const Json& value) {
  if (const auto number = whole_number(value)) return std::to_string(*number);
  if (!value.is_string())
    fail("expected text or a whole number, not {}", value.dump().substr(0, 40));
  return value.get<std::string>();
}

class JsonReader {
 public:
  explicit JsonReader(const Text& text)
      : text_(text), whole_(fmt::to_string(fmt::join(text.lines, "\n"))) {}

  Puzzle read() const {
    const Json file = parse();
    if (!file.is_object() || !file.contains("actions") || !file["actions"].is_array() ||
        file["actions"].empty()) {
      throw Error(text_.at(0, R"(expected an object with "actions", a list of permutations)"));
    }
    const Json& actions = file["actions"];
    const Json names = file.value("names", Json());
    if (!names.is_null() && (!names.is_array() || names.size() != actions.size())) {
      fail("{}: there are {} actions, so names must be a list of as many",
           place_of(key_at("names")), actions.size());
    }
    Puzzle puzzle;
    std::size_t at = whole_.find('[', key_at("actions"));
    for (std::size_t i = 0; i < actions.size(); ++i) {
      at = std::min(whole_.find('[', at + 1), whole_.size());
      try {
        const std::string name = names.is_null() ? std::to_string(i) : word(names[i]);
        puzzle.add(name, whole_numbers(actions[i], name));
      } catch (const Error& error) {
        fail("{}: {}", place_of(at), error.what());
      }
    }
    read_goal(file, puzzle);
    return puzzle;
  }

 private:
  std::string place_of(std::size_t byte) const {
    const auto before = std::string_view(whole_).substr(0, byte);
    return fmt::format("{}:{}", text_.source, std::ranges::count(before, '\n') + 1);
  }

  std::size_t key_at(std::string_view key) const {
    const std::size_t at = whole_.find(fmt::format("{:?}", key));
    return at == std::string::npos ? 0 : at;
  }

  Json parse() const {
    std::set<std::string> keys;
    int keys_and_objects = 0;
    int lists = 0;
    const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
      const auto refuse = [&](std::string_view what, std::size_t limit) {
        throw Error(text_.at(0, fmt::format("the {} over the limit of {}", what, limit)));
      };
      if (std::cmp_greater(depth, limits::kNesting))
        refuse("brackets nest too deeply,", limits::kNesting);
      if ((event == Json::parse_event_t::key || event == Json::parse_event_t::object_start) &&
          ++keys_and_objects > kMostKeys)
        refuse("keys are", kMostKeys);
      if (event == Json::parse_event_t::array_start && depth > 1 && ++lists > kMostMoves)
        refuse("moves are", kMostMoves);
      if (event == Json::parse_event_t::key && depth == 1 &&
          !keys.insert(value.get<std::string>()).second) {
        fail("{}: {} appears twice", place_of(whole_.rfind(value.dump())), value.dump());
      }
      return true;
    };
    try {
      return Json::parse(whole_, watch, true, true);
    } catch (const Json::parse_error& error) {
      const std::string_view cause = error.what();
      fail("{}: this is not JSON: {}", place_of(error.byte - 1),
           cause.substr(cause.find(": ") + 2, 200));
    } catch (const Json::exception&) {
      throw Error(text_.at(0, "a number is too large"));
    }
  }

  void read_goal(const Json& file, Puzzle& puzzle) const {
    // Passing over another spelling of "goal" would quietly solve for the wrong one.
    for (const char* other :
         {"Goal", "GOAL", "goals", "central_state", "solution_state", "target"}) {
      if (file.contains(other))
        fail(R"({}: the goal must be called "goal", not "{}")", place_of(key_at(other)), other);
    }
    const Json goal = file.value("goal", Json());
    within(place_of(key_at("goal")), [&] {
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

  const Text& text_;
  std::string whole_;
};

}  // namespace

Permutation whole_numbers(const Json& list, std::string_view move) {
  if (!list.is_array()) fail("move {} is not a list", move);
  Permutation numbers;
  for (const Json& entry : list) {
    const auto number = whole_number(entry);
    if (!number)
      fail("move {} holds {}, which is not a place's number", move,
           entry.is_structured() ? "a list" : entry.dump().substr(0, 40));
    numbers.push_back(*number);
  }
  return numbers;
}

Puzzle read_json(const Text& text) { return JsonReader(text).read(); }

std::string to_json(const Puzzle& puzzle) {
  // In ASCII, since reading text turns some other characters into spaces.
  return Json{{"actions", puzzle.moves}, {"names", puzzle.names}, {"goal", puzzle.goal}}.dump(
      -1, ' ', true);
}

}  // namespace crtr::perm
