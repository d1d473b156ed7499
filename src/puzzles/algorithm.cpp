#include "puzzles/algorithm.h"

#include <cstdlib>

namespace crtr {
namespace {

constexpr std::size_t kMostTurns = 1 << 21;
constexpr int kMostOfOneTurn = 1'000'000;

[[noreturn]] void refuse_length() { fail("the moves expand to more than {} turns", kMostTurns); }

}  // namespace

void TurnLists::append(Value& to, const Value& more) const {
  work_ += more.size();
  if (to.size() + more.size() > kMostTurns || work_ > 8 * kMostTurns) refuse_length();
  to.insert(to.end(), more.begin(), more.end());
}

TurnLists::Value TurnLists::undone(Value turns) {
  std::ranges::reverse(turns);
  for (NamedTurn& turn : turns) turn.times = -turn.times;
  return turns;
}

TurnLists::Value TurnLists::repeated(Value turns, int times) const {
  if (times == 1 || turns.empty()) return turns;
  if (turns.size() == 1) {
    if (std::abs(std::int64_t{turns[0].times} * times) > kMostOfOneTurn) refuse_length();
    turns[0].times *= times;
    return turns;
  }
  Value all;
  for (int i = 0; i < times; ++i) append(all, turns);
  return all;
}

}  // namespace crtr
