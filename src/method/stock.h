#pragma once

#include "method/order.h"
#include "method/shelf.h"

namespace crtr::method {

/// A word with all that is needed to join it to another.
struct Factor {
  Factor(Word own, const Words& words)
      : word(std::move(own)),
        effect(words.effect_of(word)),
        first_moves(words.first_moves(word)),
        cancelling(words.cancelling_after(word)),
        parity(words.parity_of(word)) {}

  Word word;
  Shuffle effect;
  MoveBits first_moves, cancelling;
  Parity parity;
};

/// The words that have been found so far, on a shelf for the first stage that each disturbs. A case
/// is the point that a word brings to that stage's slot, with the word's parity.
struct Stock {
  static constexpr std::size_t kForEachCase = 8;

  Stock(const Pieces& own_pieces, const Words& own_words, const Order& own_order)
      : pieces(own_pieces),
        words(own_words),
        order(own_order),
        shelves(order.stages(), Shelf(pieces.points() * pieces.parities(), kForEachCase)) {}

  /// `source` and `first_stage` are as `Order::stage_of` takes them. The word is spelt only if it
  /// may be kept.
  template <class Source, class Spell>
  void offer(const Source& source, std::size_t first_stage, std::size_t least_length, Parity parity,
             const Spell& spell) {
    const std::size_t stage = order.stage_of(source, pieces.goal(), first_stage);
    if (stage == order.stages()) return;
    Shelf& shelf = shelves[stage];
    const std::size_t which_case = source(stage) * pieces.parities() + parity;
    if (!shelf.admits(least_length, which_case)) return;
    const std::uint64_t effect = order.hash_of(source, stage);
    if (shelf.length_of(effect) > least_length) shelf.offer({spell(), effect, which_case});
  }

  void offer(const Word& word) {
    const Shuffle effect = words.effect_of(word);
    offer([&](std::size_t at) { return effect[order.homes[at]]; }, 0, word.size(),
          words.parity_of(word), [&] { return word; });
  }

  const Pieces& pieces;
  const Words& words;
  const Order& order;
  std::vector<Shelf> shelves;
};

/// Carries the words that disturb few slots to other slots, by moves before them that are undone
/// after. It tries about `size` for each number of slots.
void add_conjugates(Stock& stock, std::size_t size);

/// Solves random products of the words slot by slot, and adds the way back from wherever that is
/// stuck, if it has at most `longest` moves. Returns whether it was ever stuck.
bool fill_gaps(Stock& stock, std::size_t longest);

}  // namespace crtr::method
