#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "core/fail.h"
#include "core/limits.h"
#include "text/strings.h"

// The notation that twisty puzzles share: R', R2, (R U)3, [A, B] and [A: B].
namespace crtr {

constexpr std::array<std::string_view, 7> kPrimes{"'", "`", "’", "‘", "′", "´", "ʼ"};

/// `Moves` gives the notation its meaning:
///   Value                      what a sequence of moves comes to
///   nothing()                  the empty sequence
///   take_move(text&)           takes a move's name off the text, or returns no value
///   append(a&, b)              makes a into a and then b
///   undone(a), repeated(a, n)  the inverse of a, and its power
template <class Moves>
class AlgorithmReader {
 public:
  using Value = typename Moves::Value;

  AlgorithmReader(std::string_view text, const Moves& moves) : rest_(text), moves_(moves) {}

  /// Throws Error, which quotes what is no move.
  Value read() {
    Value all = sequence(0);
    if (!rest_.empty()) reject();
    return all;
  }

 private:
  static constexpr int kMostRepeats = 100000;

  bool take(std::string_view symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  bool take_prime() {
    return std::ranges::any_of(kPrimes, [&](std::string_view prime) { return take(prime); });
  }

  [[noreturn]] void reject() const {
    if (rest_.empty()) fail("a bracket is not closed");
    fail("'{}' is not a move",
         rest_.substr(0, std::min<std::size_t>(rest_.find_first_of(" \t"), 40)));
  }

  Value with_suffix(Value base) {
    bool inverted = take_prime();
    int times = 1;
    if (const auto digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
        !digits.empty()) {
      times = parse_number<int>(digits).value_or(kMostRepeats + 1);
      if (times > kMostRepeats) fail("a repeat count is over {}", kMostRepeats);
      rest_.remove_prefix(digits.size());
    }
    inverted = inverted || take_prime();
    return moves_.repeated(inverted ? moves_.undone(std::move(base)) : std::move(base), times);
  }

  Value sequence(std::size_t depth) {
    if (depth > limits::kNesting) fail("brackets nest deeper than {}", limits::kNesting);
    Value all = moves_.nothing();
    while (!(rest_ = trim(rest_)).empty()) {
      // A dot marks a pause.
      if (take(".") || (depth == 0 && (take(",") || take(";")))) continue;
      if (is_one_of(rest_[0], ")],:")) break;
      moves_.append(all, with_suffix(item(depth)));
    }
    return all;
  }

  Value item(std::size_t depth) {
    if (take("(")) return closed_by(")", sequence(depth + 1));
    if (!take("[")) {
      auto move = moves_.take_move(rest_);
      if (!move) reject();
      return std::move(*move);
    }
    const Value a = sequence(depth + 1);
    const bool commutator = take(",");
    if (!commutator && !take(":")) return closed_by("]", a);
    const Value b = sequence(depth + 1);
    Value all = a;
    moves_.append(all, b);
    moves_.append(all, moves_.undone(a));
    if (commutator) moves_.append(all, moves_.undone(b));
    return closed_by("]", std::move(all));
  }

  Value closed_by(std::string_view bracket, Value inside) {
    if (!take(bracket)) reject();
    return inside;
  }

  std::string_view rest_;
  const Moves& moves_;
};

/// One of a puzzle's named moves, done so many times, or undone if that is negative.
struct NamedTurn {
  int move = 0;
  int times = 1;
};

/// Leaves `take_move` to a puzzle, and spells the rest out as a list of turns.
struct TurnLists {
  using Value = std::vector<NamedTurn>;

  static Value nothing() { return {}; }
  void append(Value& to, const Value& more) const;
  static Value undone(Value turns);
  Value repeated(Value turns, int times) const;

 private:
  /// All that has been written, since what is repeated 0 times takes work and no room.
  mutable std::size_t work_ = 0;
};

}  // namespace crtr
