#include <algorithm>

#include "method/stock.h"

namespace crtr::method {
namespace {

/// Each move with its undoing.
using Around = std::vector<std::pair<Factor, Factor>>;

/// Puts a word on the shelf for the number of slots that it disturbs.
template <class Source, class Spell>
void shelve(const Source& source, std::size_t least_length, const Spell& spell, const Order& order,
            std::vector<Shelf>& shelves) {
  std::size_t slots = 0;
  for (std::size_t at = 0; at < order.stages(); ++at)
    slots += source(at) != order.homes[at] ? 1 : 0;
  if (shelves[slots].admits(least_length, 0))
    shelves[slots].offer({spell(), order.hash_of(source, 0)});
}

/// Where a word and a move have few slots in common, doing both and undoing both disturbs few.
void shelve_commutators(const Factor& own, const Around& around, const Stock& stock,
                        std::vector<Shelf>& shelves) {
  const Words& words = stock.words;
  const Factor back(words.undone(own.word), words);
  for (const auto& [move, undoing] : around) {
    shelve(
        [&](std::size_t at) {
          return own.effect[move.effect[back.effect[undoing.effect[stock.order.homes[at]]]]];
        },
        own.word.size() + back.word.size(),
        [&] { return words.joined(own.word, move.word + back.word + undoing.word); }, stock.order,
        shelves);
  }
}

/// The fewer slots a word disturbs, the likelier it is to leave the solved ones alone.
std::vector<Shelf> by_slots_disturbed(const Stock& stock, const Around& around, std::size_t size) {
  constexpr std::size_t kFew = 6;
  constexpr std::size_t kCommutedAStage = 24;
  const Order& order = stock.order;
  std::vector<Shelf> shelves(order.stages() + 1, Shelf(1, 0));
  for (std::size_t slots = 1; slots < shelves.size(); ++slots)
    shelves[slots].tidy(std::min(size, size * kFew * kFew / (slots * slots)));
  for (const Shelf& shelf : stock.shelves) {
    check_stop();
    for (std::size_t i = 0; i < shelf.entries().size(); ++i) {
      const Factor own(shelf.entries()[i].word, stock.words);
      shelve([&](std::size_t at) { return own.effect[order.homes[at]]; }, own.word.size(),
             [&] { return own.word; }, order, shelves);
      if (i < kCommutedAStage) shelve_commutators(own, around, stock, shelves);
    }
  }
  return shelves;
}

void carry(const Factor& before, const Factor& own, const Factor& after, Shelf& shelf,
           Stock& stock) {
  const auto source = [&](std::size_t at) {
    return before.effect[own.effect[after.effect[stock.order.homes[at]]]];
  };
  const auto spell = [&] {
    return stock.words.joined(stock.words.joined(before.word, own.word), after.word);
  };
  const bool may_cancel =
      (before.cancelling & own.first_moves) != 0 || (own.cancelling & after.first_moves) != 0;
  const std::size_t least =
      own.word.size() + (may_cancel ? 0 : before.word.size() + after.word.size());
  stock.offer(source, 0, least, own.parity, spell);
  if (!shelf.admits(least, 0)) return;
  if (const std::uint64_t effect = stock.order.hash_of(source, 0); shelf.length_of(effect) > least)
    shelf.offer({spell(), effect});
}

}  // namespace

void add_conjugates(Stock& stock, std::size_t size) {
  Around around;
  for (std::size_t number = 0; number < stock.words.moves(); ++number) {
    const Factor move(Word(1, number), stock.words);
    const Factor undoing(stock.words.undone(move.word), stock.words);
    around.emplace_back(move, undoing);
    if (undoing.word.size() > 1) around.emplace_back(undoing, move);
  }
  for (Shelf& shelf : by_slots_disturbed(stock, around, size)) {
    shelf.take_shortest_first([&](const Word& word) {
      if (word.size() > shelf.limit()) return false;
      const Factor own(word, stock.words);
      for (const auto& [before, after] : around) carry(before, own, after, shelf, stock);
      return true;
    });
  }
}

}  // namespace crtr::method
