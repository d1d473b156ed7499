#include <algorithm>

#include "crtr/rng.h"
#include "method/stock.h"

namespace crtr::method {
namespace {

/// The shortest word for each stage and each point that it brings there.
class CaseTable {
 public:
  explicit CaseTable(Stock& stock)
      : stock_(stock),
        cases_(stock.order.stages(), std::vector<int>(stock.pieces.points(), -1)),
        by_stage_(cases_.size()) {
    for (std::size_t move = 0; move < stock.words.moves(); ++move) add(Word(1, move));
    for (std::size_t stage = 0; stage < cases_.size(); ++stage) {
      for (const Shelf::Entry& entry : stock.shelves[stage].entries()) {
        if (cases_[stage][entry.which_case / stock.pieces.parities()] < 0) add(entry.word);
      }
    }
  }

  const std::vector<std::size_t>& words_of(std::size_t stage) const { return by_stage_[stage]; }

  /// `product` has numbers of the table's words. Returns false at a gap.
  bool sift(std::vector<std::size_t> product, std::size_t longest) {
    Shuffle effect = stock_.words.effect_of({});
    for (const std::size_t number : product) follow(effect, number);
    for (std::size_t stage = 0; (stage = stage_of(effect, stage)) < cases_.size();) {
      const auto strayed_to = std::ranges::find(effect, stock_.order.homes[stage]);
      const int number = cases_[stage][strayed_to - effect.begin()];
      if (number < 0) {
        fill(product, longest);
        return false;
      }
      follow(effect, product.emplace_back(number));
    }
    return true;
  }

 private:
  std::size_t stage_of(const Shuffle& effect, std::size_t first) const {
    return stock_.order.stage_of([&](std::size_t at) { return effect[stock_.order.homes[at]]; },
                                 stock_.pieces.goal(), first);
  }

  void follow(Shuffle& effect, std::size_t number) {
    scratch_.clear();
    for (const Point source : words_[number].effect) scratch_.push_back(effect[source]);
    effect.swap(scratch_);
  }

  void add(const Word& word) {
    const Shuffle& effect = words_.emplace_back(word, stock_.words).effect;
    const std::size_t stage = stage_of(effect, 0);
    if (stage == cases_.size()) return;
    by_stage_[stage].push_back(words_.size() - 1);
    int& known = cases_[stage][effect[stock_.order.homes[stage]]];
    if (known < 0) known = static_cast<int>(words_.size()) - 1;
  }

  void fill(const std::vector<std::size_t>& product, std::size_t longest) {
    Word word;
    for (const std::size_t number : product) {
      word = stock_.words.joined(std::move(word), words_[number].word);
      if (word.size() > 2 * longest) return;
    }
    for (const Word& each : {word, stock_.words.undone(word)}) {
      if (each.size() > longest) continue;
      stock_.offer(each);
      add(each);
    }
  }

  Stock& stock_;
  std::vector<Factor> words_;
  std::vector<std::vector<int>> cases_;
  std::vector<std::vector<std::size_t>> by_stage_;
  Shuffle scratch_;
};

}  // namespace

bool fill_gaps(Stock& stock, std::size_t longest) {
  // Short products give short words, and only long ones are sure to meet a gap.
  constexpr int kShortTriesAStage = 100;
  constexpr std::size_t kLongTries = 60;
  const std::size_t stages = stock.order.stages();
  CaseTable table(stock);
  Rng rng(longest);
  const auto any_from = [&](std::size_t first, std::size_t end, std::vector<std::size_t>& product) {
    const std::vector<std::size_t>& numbers = table.words_of(first + rng.below(end - first));
    if (!numbers.empty()) product.push_back(numbers[rng.below(numbers.size())]);
  };
  bool was_stuck = false;
  for (std::size_t stage = 0; stage < stages; ++stage) {
    check_stop();
    for (int i = 0; i < kShortTriesAStage; ++i) {
      std::vector<std::size_t> product;
      any_from(stage, i % 2 == 0 ? stage + 1 : stages, product);
      any_from(stage, stage + 1, product);
      was_stuck = !table.sift(std::move(product), longest) || was_stuck;
    }
  }
  for (std::size_t i = 0; i < kLongTries && !was_stuck; ++i) {
    check_stop();
    std::vector<std::size_t> product;
    for (std::size_t factor = 0; factor < 4 * stages; ++factor) any_from(0, stages, product);
    was_stuck = !table.sift(std::move(product), longest);
  }
  return was_stuck;
}

}  // namespace crtr::method
