// The definitions and scrambles of ksolve and twsearch.
#include <algorithm>
#include <array>

#include "core/fail.h"
#include "puzzles/permutation/pieces.h"
#include "text/strings.h"

namespace crtr::perm {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::size_t kLongestBlock = 10000;

/// They change which sequences of moves are legal, so passing over them would give wrong plans.
constexpr std::array kRefused{"block", "illegal", "movelimits", "forbiddenpairs",
                              "forbiddengroups"};

Words words_of(std::string_view line) { return split(line.substr(0, line.find('#')), " \t"); }

std::string keyword_of(const Words& words) { return words.empty() ? "" : lowercase(words[0]); }

struct Line {
  std::size_t number;
  std::string text;
};

/// The lines up to "End", after the one that opens them.
std::vector<Line> take_block(Lines& lines) {
  const std::size_t start = lines.taken() - 1;
  std::vector<Line> block;
  while (auto line = lines.take()) {
    const Words words = words_of(*line);
    if (words.size() == 1 && keyword_of(words) == "end") return block;
    if (block.size() == kLongestBlock) break;
    if (!words.empty()) block.push_back({lines.taken() - 1, std::move(*line)});
  }
  throw ErrorAtLine(start, "no End closes this");
}

int number_in(std::string_view word) {
  const auto number = parse_number<int>(word);
  if (!number) fail("'{}' is not a number", word.substr(0, 40));
  return *number;
}

void read_turns(const Words& words, Slots& slots) {
  for (const std::string_view word : words) {
    slots.turns.push_back(word == "?" ? 0 : number_in(word));
    slots.looks.push_back(word == "?" ? 1 : 0);
  }
  if (std::ranges::count(slots.looks, 1) == 0) slots.looks.clear();
}

/// Each set's name, its pieces, and perhaps their orientations. `first` numbers the first piece.
Pattern pattern_in(const std::vector<Line>& block, const Puzzle& puzzle, int first) {
  Pattern pattern;
  Slots* slots = nullptr;
  auto orbit = puzzle.orbits.end();
  for (const auto& [number, text] : block) {
    try {
      const Words words = words_of(text);
      if (!is_digit(words[0][0]) && !is_one_of(words[0][0], "?-")) {
        orbit = std::ranges::find(puzzle.orbits, words[0], &Orbit::name);
        if (orbit == puzzle.orbits.end() || words.size() > 1)
          fail("expected the name of a set, or End, not '{}'", trim(text).substr(0, 40));
        if (pattern.contains(orbit->name)) fail("the set {} appears twice", orbit->name);
        slots = &pattern[orbit->name];
        continue;
      }
      if (slots == nullptr || !slots->turns.empty()) fail("expected the name of a set, or End");
      if (std::ssize(words) != orbit->pieces)
        fail("{} has {} pieces, and this line has {}", orbit->name, orbit->pieces, words.size());
      if (!slots->pieces.empty()) {
        read_turns(words, *slots);
        continue;
      }
      for (const std::string_view word : words) {
        check_range("a piece's number", number_in(word), first, kMostPlaces);
        slots->pieces.push_back(number_in(word) - first);
      }
    } catch (const Error& error) {
      throw ErrorAtLine(number, error.what());
    }
  }
  return pattern;
}

/// "Move" gives a turn for the slot that a piece leaves, and we keep it for the one that it enters.
Pattern by_arrival(Pattern move) {
  for (auto& [name, slots] : move) {
    const std::vector<int> by_departure = slots.turns;
    for (std::size_t slot = 0; slot < by_departure.size(); ++slot) {
      if (slots.pieces[slot] < std::ssize(by_departure))
        slots.turns[slot] = by_departure[slots.pieces[slot]];
    }
  }
  return move;
}

void read_statement(const std::string& line, Lines& lines, Puzzle& puzzle,
                    std::vector<Derived>& derived) {
  const Words words = words_of(line);
  const std::string keyword = keyword_of(words);
  const auto expect = [&](std::size_t count, std::string_view form) {
    if (words.size() != count) fail("expected {} {}", words[0], form);
  };
  if (keyword == "set") {
    expect(4, "NAME PIECES ORIENTATIONS");
    if (!puzzle.goal.empty() || !puzzle.moves.empty()) fail("sets come before Solved and moves");
    add_orbit(puzzle, {std::string(words[1]), number_in(words[2]), number_in(words[3])});
  } else if (keyword == "solved" || keyword == "startstate") {
    expect(1, "on a line of its own");
    if (!puzzle.goal.empty()) fail("this is a second solved state");
    puzzle.goal =
        labels_of(puzzle, pattern_in(take_block(lines), puzzle, keyword == "solved" ? 1 : 0));
  } else if (keyword == "move" || keyword == "movetransformation") {
    expect(2, "NAME");
    const Pattern move = pattern_in(take_block(lines), puzzle, keyword == "move" ? 1 : 0);
    puzzle.add(std::string(words[1]), move_of(puzzle, keyword == "move" ? by_arrival(move) : move));
  } else if ((keyword == "movealias" || keyword == "movesequence") && words.size() > 2) {
    derived.push_back({std::string(words[1]),
                       line.substr(words[2].begin() - std::string_view(line).begin()),
                       fmt::format("{}:{}", lines.source(), lines.taken())});
  } else if (keyword == "ignore" || keyword == "parallelmoves") {
    take_block(lines);  // Hints for ksolve's own tables.
  } else if (std::ranges::count(kRefused, keyword) > 0) {
    fail("{} limits when a move may be made, which a permutation puzzle cannot do", words[0]);
  } else if (!keyword.empty() && keyword != "name") {
    fail("expected Set, Solved or Move, not '{}'", words[0].substr(0, 40));
  }
}

}  // namespace

bool is_ksolve(const Text& text) {
  return std::ranges::any_of(text.lines, [](const std::string& line) {
    const Words words = words_of(std::string_view(line).substr(0, 200));
    return words.size() > 2 && keyword_of(words) == "set" && is_digit(words[2][0]);
  });
}

Puzzle read_ksolve(const Text& text) {
  Lines lines(text);
  Puzzle puzzle;
  std::vector<Derived> derived;
  while (const auto line = lines.take()) {
    const std::size_t number = lines.taken() - 1;
    try {
      read_statement(*line, lines, puzzle, derived);
    } catch (const ErrorAtLine& error) {
      throw Error(text.at(error.line, error.what()));
    } catch (const Error& error) {
      throw Error(text.at(number, error.what()));
    }
  }
  if (puzzle.goal.empty() || puzzle.moves.empty())
    throw Error(text.at(text.lines.size() - 1, "the file needs Solved, and at least one Move"));
  add_derived_moves(puzzle, std::move(derived));
  return puzzle;
}

std::optional<Scramble> take_ksolve_scramble(const Puzzle& puzzle, Lines& lines) {
  const std::string keyword = keyword_of(words_of(*lines.peek()));
  if (keyword != "scramble" && keyword != "scramblestate" && keyword != "scramblealg")
    return std::nullopt;
  const std::size_t start = lines.taken();
  const std::string line = lines.take().value_or("");
  Scramble scramble{std::string(trim(trim(line.substr(0, line.find('#'))).substr(keyword.size())))};
  std::vector<Line> block;
  try {
    block = take_block(lines);
  } catch (const ErrorAtLine& error) {
    return Scramble{scramble.name, {}, lines.at(error.line, error.what())};
  }
  try {
    std::string moves;
    for (const Line& each : block) moves += each.text.substr(0, each.text.find('#')) + ' ';
    scramble.labels =
        keyword == "scramblealg"
            ? scrambled_by(puzzle, moves)
            : labels_of(puzzle, pattern_in(block, puzzle, keyword == "scramble" ? 1 : 0));
  } catch (const ErrorAtLine& error) {
    scramble.error = lines.at(error.line, error.what());
  } catch (const Error& error) {
    scramble.error = lines.at(start, error.what());
  }
  return scramble;
}

}  // namespace crtr::perm
