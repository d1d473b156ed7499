#include "puzzles/cube/notation.h"

#include <algorithm>
#include <optional>

#include "puzzles/algorithm.h"
#include "puzzles/cube/facelets.h"
#include "puzzles/cube/stickers.h"
#include "text/strings.h"

namespace crtr::cube {
namespace {

constexpr std::string_view kMoveLetters = "URFDLBurfdlbMESxyz";
constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kNone = std::string_view::npos;

/// Counted from `face`, from 0 to 2.
struct Layers {
  int face, nearest, farthest;
};

Layers layers_of(int letter) {
  if (letter < 12) return {letter % 6, 0, letter / 6};
  // Slices follow L, D and F; rotations follow R, U and F.
  const int face = static_cast<int>(kFaces.find("LDFRUF"[letter - 12]));
  return letter < 15 ? Layers{face, 1, 1} : Layers{face, 0, 2};
}

/// A move's place in kMoveLetters. "Rw" is "r", and "Ri" is the inverse of "R".
std::optional<NamedTurn> take_turn(std::string_view& text) {
  const std::size_t letter = kMoveLetters.find(text[0]);
  if (letter == kNone) return std::nullopt;
  const bool is_capital = text[0] < 'a';
  text.remove_prefix(1);
  NamedTurn turn{static_cast<int>(letter)};
  if (letter < 6 && text.starts_with('w')) {
    turn.move += 6;
    text.remove_prefix(1);
  }
  if (is_capital && text.starts_with('i')) {
    turn.times = -1;
    text.remove_prefix(1);
  }
  return turn;
}

struct AsTurns : TurnLists {
  static std::optional<Value> take_move(std::string_view& text) {
    const auto turn = take_turn(text);
    return turn ? std::optional(Value{*turn}) : std::nullopt;
  }
};

/// Takes no room, however many moves the repeats come to.
struct AsPermutation {
  using Value = Permutation;

  static Value nothing() { return identity(); }
  static void append(Value& to, const Value& more) { to = then(to, more); }
  static Value undone(const Value& moves) { return inverse(moves); }
  static Value repeated(const Value& moves, int times) { return power(moves, times); }
  static std::optional<Value> take_move(std::string_view& text) {
    const auto named = take_turn(text);
    if (!named) return std::nullopt;
    const auto [face, nearest, farthest] = layers_of(named->move);
    return power(turn(face, nearest, farthest), named->times & 3);
  }
};

/// "R", "Rw2'", "3Rw", "R+", "RU" or "ri", but not "up".
bool is_like_a_move(std::string_view word) {
  word = trim(word, "()[]{}:.0123456789");
  if (word.empty() || !is_one_of(word[0], kMoveLetters)) return false;
  return word.size() <= 6 && std::ranges::none_of(word.substr(1), [](char c) {
           return is_letter(c) && !is_one_of(c, "iwW") && !is_one_of(c, kFaces);
         });
}

/// "RUR'U'" or "RiUiFi".
bool is_like_joined_moves(std::string_view word) {
  const auto capitals = std::ranges::count_if(word, [](char c) { return is_one_of(c, kFaces); });
  return capitals >= 3 && std::ranges::none_of(word, [](char c) {
           return is_letter(c) && !is_one_of(c, kMoveLetters) && !is_one_of(c, "iw");
         });
}

bool is_words(std::string_view text) {
  return text.find_first_of("aceghjkmnopqstv") != kNone && !may_hold_moves(text);
}

/// "12.34", "(1:02.50+)" or "DNF(9.87)".
bool is_time(std::string_view word) {
  word = trim(word, "()+");
  return word.starts_with("DNF") || (word.find('.') != kNone && is_digit(word.back()) &&
                                     word.find_first_not_of("0123456789:.") == kNone);
}

/// Less a solver's "(20f)", "(18f*, 22q)" or "(20 moves)".
std::string_view without_length(std::string_view line) {
  const std::size_t open = line.rfind('(');
  if (open == kNone || !line.ends_with(')')) return line;
  const auto words = split(line.substr(open), "(), *");
  const auto is_unit = [](std::string_view word) {
    const std::string unit = lowercase(trim(word, kDigits));
    const bool is_letter_unit = unit.size() == 1 && is_digit(word[0]) && is_one_of(unit[0], "fqsh");
    return unit.empty() || is_letter_unit || unit.starts_with("move") || unit.ends_with("tm");
  };
  const bool is_length =
      !words.empty() && is_digit(words[0][0]) && std::ranges::all_of(words, is_unit);
  return is_length ? line.substr(0, open) : line;
}

}  // namespace

State scrambled_by(std::string_view moves) {
  Permutation faces = AlgorithmReader(moves, AsPermutation{}).read();
  for (std::uint8_t& facelet : faces) facelet /= 9;
  return colours_by_centres(faces);
}

Plan parse_face_turns(std::string_view moves) {
  Plan plan;
  Permutation held = identity();
  const auto add = [&](int face, int quarters) {
    const int own = held[9 * face + 4] / 9;
    plan.insert(plan.end(), quarters == 3 ? 1 : quarters, 2 * own + (quarters == 3 ? 1 : 0));
  };
  for (const auto [letter, times] :
       AlgorithmReader(split_move_line(moves).moves, AsTurns{}).read()) {
    const auto [face, nearest, farthest] = layers_of(letter);
    if (farthest == 0) {
      add(face, times & 3);
      continue;
    }
    // The middle layer moves with the whole cube, and the faces that stay are turned back.
    if (nearest == 1) add(face, -times & 3);
    if (farthest == 1) add((face + 3) % 6, times & 3);
    held = then(held, power(turn(face, 0, 2), times & 3));
  }
  return plan;
}

bool may_hold_moves(std::string_view line) {
  const auto words = split(line, " \t,;\"");
  const auto both = [](auto first, auto second) {
    return is_like_a_move(first) && is_like_a_move(second);
  };
  // "R2 is easy" and "R; easy" may be scrambles, where "U perm" and "F2L cases" are titles.
  if (!words.empty() && is_like_a_move(words[0]) && is_one_of(words[0][0], kFaces) &&
      (!is_letter(words[0].back()) || trim(trim(line).substr(words[0].size())).starts_with(';')))
    return true;
  return std::ranges::adjacent_find(words, both) != words.end() ||
         std::ranges::any_of(words, is_like_joined_moves);
}

MoveLine split_move_line(std::string_view line) {
  constexpr std::string_view kPadding = " \t\",;";
  MoveLine parts;
  line = trim(line.substr(0, std::min(line.find("//"), line.find(" @"))), kPadding);
  // "#3 R U" is numbered, and any other # starts a comment.
  if (line.size() > 1 && line[0] == '#' && is_digit(line[1]) && may_hold_moves(line))
    line.remove_prefix(1);
  std::size_t comment = line.find('#');
  // That of "Scramble #3" is part of a title.
  if (comment + 1 < line.size() && comment != kNone && is_digit(line[comment + 1]) &&
      is_words(line.substr(0, comment)))
    comment = line.find('#', comment + 1);
  line = trim(without_length(trim(line.substr(0, comment))), kPadding);

  const std::string_view head = line.substr(0, line.find_first_of("(["));
  std::size_t end = std::min(line.find_first_not_of(kDigits), line.size());
  const bool numbered = end > 0 && end + 1 < line.size() && is_one_of(line[end], ".):,; \t\"") &&
                        !is_time(line.substr(0, line.find_first_of(kPadding)));
  if (!numbered) end = std::min(head.find_first_of(":,;\t"), line.size());
  const std::string_view label = trim(line.substr(0, end), kPadding);
  if (end < line.size() &&
      (numbered || (is_words(label) && may_hold_moves(line.substr(end + 1))))) {
    parts.label = label;
    line = trim(line.substr(end + 1), kPadding);
  }
  const std::size_t gap = line.find_first_of(kPadding);
  if (gap != kNone && is_time(line.substr(0, gap))) line = trim(line.substr(gap), kPadding);
  parts.moves = line;
  return parts;
}

std::string format_face_turns(const Plan& plan) {
  std::string text;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (i > 0) text += ' ';
    text += kFaces[plan[i] / 2];
    if (i + 1 < plan.size() && plan[i + 1] == plan[i]) {
      text += '2';
      ++i;
    } else if (plan[i] % 2 == 1) {
      text += '\'';
    }
  }
  return text;
}

}  // namespace crtr::cube
