#include "puzzles/permutation/turns.h"

#include <numeric>
#include <optional>

namespace crtr::perm {
namespace {

constexpr std::size_t kMostWork = 1'000'000'000;

struct ByNames : TurnLists {
  /// The longest name that fits, so that "Rw" is not "R". Moves need spaces between them.
  std::optional<Value> take_move(std::string_view& text) const {
    const std::string_view word = text.substr(0, text.find_first_of(" \t,:;()[]"));
    const std::size_t stem = word.find_last_not_of("0123456789'") + 1;
    for (std::size_t size = word.size(); size > 0; --size) {
      const bool is_suffix = size + 8 > stem && std::ranges::none_of(word.substr(size), is_letter);
      if (!is_suffix) break;
      const auto found = std::ranges::find(*names, word.substr(0, size));
      if (found == names->end()) continue;
      text.remove_prefix(size);
      return Value{{static_cast<int>(found - names->begin())}};
    }
    return std::nullopt;
  }

  const std::vector<std::string>* names = nullptr;
};

}  // namespace

std::vector<NamedTurn> parse_turns(const Puzzle& puzzle, std::string_view text) {
  ByNames moves;
  moves.names = &puzzle.names;
  return AlgorithmReader(text.substr(0, std::min(text.find("//"), text.find('#'))), moves).read();
}

Permutation effect_of(const Puzzle& puzzle, std::string_view text) {
  Permutation all = identity(puzzle.moves[0].size());
  const std::vector<NamedTurn> turns = parse_turns(puzzle, text);
  check_range("the number of turns times places", turns.size() * all.size(), 0, kMostWork);
  for (const auto [move, times] : turns) {
    Permutation base = times < 0 ? inverse(puzzle.moves[move]) : puzzle.moves[move];
    for (int left = std::abs(times); left > 0; left /= 2) {
      if (left % 2 == 1) all = then(all, base);
      if (left > 1) base = then(base, base);
    }
  }
  return all;
}

int order_of(const Permutation& move) {
  constexpr std::int64_t kLargestOrder = 1'000'000;
  std::int64_t order = 1;
  std::vector<bool> seen(move.size());
  for (std::size_t first = 0; first < move.size(); ++first) {
    int length = 0;
    for (std::size_t place = first; !seen[place]; place = move[place], ++length) seen[place] = true;
    order = std::lcm(order, std::max(length, 1));
    check_range("the order of a move", order, 1, kLargestOrder);
  }
  return static_cast<int>(order);
}

}  // namespace crtr::perm
