// Two macros of one stage that undo each other's work on its slot make one for a later stage
// (Schreier and Sims), and the shortest are kept (Minkwitz, 1998).
#include "method/sieve.h"

#include <algorithm>

#include "core/fail.h"
#include "method/stock.h"

namespace crtr::method {
namespace {

/// The shortest words that leave the slots before `stage` solved.
std::vector<Factor> shortest_from(std::size_t stage, const Stock& stock) {
  constexpr std::size_t kMost = 64;
  std::vector<WordView> free;
  for (const Shelf& shelf : std::span(stock.shelves).subspan(stage)) {
    for (std::size_t i = 0; i < std::min(kMost, shelf.entries().size()); ++i)
      free.emplace_back(shelf.entries()[i].word);
  }
  std::ranges::stable_sort(free, {}, &WordView::size);
  std::vector<Factor> factors;
  for (const WordView word : std::span(free).first(std::min(kMost, free.size())))
    factors.emplace_back(Word(word), stock.words);
  return factors;
}

/// Fills a stage's shelf with the products of its words and those.
void multiply_out(std::size_t stage, std::size_t size, Stock& stock) {
  // Their products may be the only ones for some case.
  const std::size_t always_taken = std::min<std::size_t>(64, size / 3);
  const std::vector<Factor> factors = shortest_from(stage, stock);
  const auto multiply = [&](const Factor& first, const Factor& second) {
    stock.offer([&](std::size_t at) { return first.effect[second.effect[stock.order.homes[at]]]; },
                stage, first.word.size() + second.word.size(), first.parity ^ second.parity,
                [&] { return stock.words.joined(first.word, second.word); });
  };
  Shelf& shelf = stock.shelves[stage];
  std::size_t taken = 0;
  shelf.take_shortest_first([&](const Word& word) {
    const Factor own(word, stock.words);
    const auto is_worth = [&](const Factor& factor) {
      return taken < always_taken || own.word.size() + factor.word.size() < shelf.limit();
    };
    for (std::size_t i = 0; i < factors.size() && is_worth(factors[i]); ++i) {
      multiply(own, factors[i]);
      multiply(factors[i], own);
    }
    ++taken;
    return is_worth(factors[0]);
  });
}

/// Follows each macro of a stage with those that solve its slot again.
void pair_off(std::size_t number, const Stage& stage, std::span<const Shuffle> effects,
              Stock& stock) {
  Looks looks(stock.pieces.points());
  for (std::size_t i = 0; i < effects.size(); ++i) {
    check_stop_at(i);
    const Macro& first = stage.macros()[i];
    const MoveBits cancelling = stock.words.cancelling_after(first.word);
    for (std::size_t point = 0; point < looks.size(); ++point)
      looks[point] = stock.pieces.goal()[effects[i][point]];
    stage.find(looks, [&](std::span<const std::uint32_t> partners, std::size_t solved) {
      if (number + solved == stock.order.stages()) return;
      for (const std::uint32_t partner : partners) {
        const Macro& second = stage.macros()[partner];
        const std::size_t length = first.word.size() + second.word.size();
        if (partner != partners[0] && at_best(length) >= stock.shelves[number + solved].limit())
          return;
        stock.offer(
            [&](std::size_t at) { return effects[i][effects[partner][stock.order.homes[at]]]; },
            number, (cancelling & second.first_moves) != 0 ? at_best(length) : length,
            first.parity ^ second.parity,
            [&] { return stock.words.joined(first.word, second.word); });
      }
    });
  }
}

std::vector<Stage> go_through_stages(Stock& stock, std::size_t size) {
  for (Shelf& shelf : stock.shelves) shelf.tidy(size);
  for (std::size_t move = 0; move < stock.words.moves(); ++move) {
    stock.offer(Word(1, move));
    stock.offer(stock.words.undone(Word(1, move)));
  }
  std::vector<Stage> stages;
  for (std::size_t stage = 0; stage < stock.order.stages(); ++stage) {
    stock.shelves[stage].tidy(size);
    multiply_out(stage, size, stock);
    stock.shelves[stage].tidy(size);
    std::vector<Macro> macros;
    std::vector<Shuffle> effects;
    for (const Shelf::Entry& entry : stock.shelves[stage].entries()) {
      macros.push_back(
          {entry.word, stock.words.first_moves(entry.word), stock.words.parity_of(entry.word)});
      effects.push_back(stock.words.effect_of(entry.word));
    }
    pair_off(stage, stages.emplace_back(std::move(macros), effects, stock.order, stage), effects,
             stock);
  }
  return stages;
}

}  // namespace

std::vector<Stage> find_macros(const Pieces& pieces, const Words& words, const Order& order,
                               Effort effort) {
  constexpr std::size_t kFirstLongest = 256;
  Stock stock(pieces, words, order);
  const auto refine = [&](std::size_t times) {
    add_conjugates(stock, times * std::max<std::size_t>(effort.macros / 4, 400));
    go_through_stages(stock, times * std::max<std::size_t>(effort.macros / 8, 32));
  };
  go_through_stages(stock, 32);
  refine(1);
  // A long word that fills a gap would make longer ones at every later stage, so short ones go
  // first.
  for (std::size_t longest = kFirstLongest; fill_gaps(stock, longest); longest += longest / 2) {
    if (longest > effort.longest)
      fail("no method was found for this puzzle whose macros have at most {} moves",
           effort.longest);
    refine(std::clamp<std::size_t>(longest / kFirstLongest, 1, 8));
  }
  add_conjugates(stock, effort.macros);
  return go_through_stages(stock, effort.macros);
}

}  // namespace crtr::method
