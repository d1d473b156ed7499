#include "method/words.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

#include "core/fail.h"
#include "core/watch.h"

namespace crtr::method {
namespace {

constexpr std::size_t kHighestOrder = 1'000'000;
constexpr std::size_t kMostRepeatsToUndo = 1000;

MoveBits bit_of(std::size_t move) { return MoveBits{1} << move % 64; }

}  // namespace

Words::Turn Words::turn_of(const Shuffle& move) {
  Turn turn;
  std::vector<bool> seen(move.size());
  for (std::size_t first = 0; first < move.size(); ++first) {
    if (seen[first] || move[first] == first) continue;
    Point& size = turn.cycle_sizes.emplace_back();
    for (Point point = first; !seen[point]; point = move[point], ++size) {
      seen[point] = true;
      turn.cycles.push_back(point);
    }
    if (turn.order < kHighestOrder) turn.order = std::lcm(turn.order, size);
  }
  if (turn.order >= kHighestOrder) turn.order = SIZE_MAX;
  return turn;
}

Words::Words(const Pieces& pieces) : points_(pieces.points()) {
  std::map<Shuffle, int> numbers{{effect_of({}), kNothing}};
  for (const Shuffle& move : pieces.moves()) {
    numbers.emplace(move, moves());
    moves_.push_back(turn_of(move));
  }
  for (std::size_t first = 0; first < moves(); ++first) {
    check_stop();
    Turn& turn = moves_[first];
    turn.parity = pieces.parity_of(first);
    for (std::size_t second = 0; second < moves(); ++second) {
      Word both{static_cast<char8_t>(first), static_cast<char8_t>(second)};
      const Shuffle effect = effect_of(both);
      std::ranges::reverse(both);
      commute_.push_back(effect == effect_of(both) ? 1 : 0);
      products_.push_back(numbers.contains(effect) ? numbers[effect] : kNoMove);
      if (products_.back() == kNothing) turn.inverse = static_cast<int>(second);
      if (products_.back() != kNoMove) turn.merging |= bit_of(second);
      if (commute_.back() != 0) turn.commuting |= bit_of(second);
    }
    if (turn.inverse == kNoMove && turn.order > kMostRepeatsToUndo) {
      fail("a method needs moves that can be undone, by their inverses or within {} repeats",
           kMostRepeatsToUndo);
    }
  }
}

std::size_t Words::too_often(char8_t move) const {
  const Turn& turn = moves_[move];
  return turn.inverse == kNoMove ? turn.order : turn.order / 2 + 1;
}

bool Words::commute(WordView first, WordView second) const {
  return std::ranges::all_of(first, [&](char8_t move) {
    return std::ranges::all_of(second, [&](char8_t other) { return commute(move, other); });
  });
}

void Words::append(Word& word, char8_t move, std::size_t reach) const {
  std::size_t place = word.size();
  std::size_t times = 1;
  for (; place > 0 && word.size() - place < reach; --place) {
    const char8_t earlier = word[place - 1];
    if (const int product = products_[pair(earlier, move)]; product != kNoMove) {
      word.replace(place - 1, 1, product == kNothing ? 0 : 1, static_cast<char8_t>(product));
      return;
    }
    if (!commute(earlier, move)) break;
    times += earlier == move ? 1 : 0;
  }
  if (times < too_often(move)) return word.push_back(move);
  word.erase(std::remove(word.begin() + static_cast<std::ptrdiff_t>(place), word.end(), move),
             word.end());
  // Merged moves may have left a run that is longer than the move's order.
  const std::size_t rest = times % moves_[move].order;
  if (rest < too_often(move)) return void(word.append(rest, move));
  word.append(moves_[move].order - rest, static_cast<char8_t>(moves_[move].inverse));
}

Word Words::joined(Word word, WordView more) const {
  for (const char8_t move : more) append(word, move);
  return word;
}

Word Words::undone(WordView word) const {
  Word back;
  for (const char8_t move : word | std::views::reverse) {
    const Turn& turn = moves_[move];
    if (turn.inverse != kNoMove) append(back, turn.inverse);
    for (std::size_t i = 1; turn.inverse == kNoMove && i < turn.order; ++i) append(back, move);
  }
  return back;
}

MoveBits Words::cancelling_after(WordView word) const {
  MoveBits cancelling = 0;
  MoveBits passing = ~MoveBits{0};
  for (std::size_t place = word.size(); place > 0 && passing != 0; --place) {
    const Turn& turn = moves_[word[place - 1]];
    cancelling |= passing & (turn.merging | bit_of(word[place - 1]));
    passing &= turn.commuting;
  }
  return cancelling;
}

MoveBits Words::first_moves(WordView word) const {
  MoveBits first = 0;
  MoveBits passing = ~MoveBits{0};
  for (const char8_t move : word) {
    first |= passing & bit_of(move);
    passing &= moves_[move].commuting;
  }
  return first;
}

Parity Words::parity_of(WordView word) const {
  Parity parity = 0;
  for (const char8_t move : word) parity ^= moves_[move].parity;
  return parity;
}

Shuffle Words::effect_of(WordView word) const {
  Shuffle effect(points_);
  std::iota(effect.begin(), effect.end(), 0);
  apply<Point>(word, effect);
  return effect;
}

}  // namespace crtr::method
