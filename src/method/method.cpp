#include "method/method.h"

#include <algorithm>

namespace crtr::method {

Method::Method(Pieces pieces, Words words, Order order, Effort effort)
    : pieces_(std::move(pieces)),
      words_(std::move(words)),
      order_(std::move(order)),
      stages_(find_macros(pieces_, words_, order_, effort)) {
  for (const Shuffle& move : pieces_.moves()) {
    first_spoilt_.push_back(
        order_.stage_of([&](std::size_t at) { return move[order_.homes[at]]; }, pieces_.goal()));
  }
}

/// Of moves that commute, those go first that leave the most solved.
Word Method::in_teaching_order(Word word) const {
  const auto goes_before = [&](char8_t move, char8_t other) {
    return words_.commute(move, other) && first_spoilt_[move] > first_spoilt_[other];
  };
  for (std::size_t next = 1; next < word.size(); ++next) {
    for (std::size_t i = next; i > 0 && goes_before(word[i], word[i - 1]); --i)
      std::swap(word[i], word[i - 1]);
  }
  return word;
}

std::optional<Word> Method::plain_plan(Looks looks) const {
  std::vector<Word> parts;
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
    if (looks[order_.homes[stage]] == order_.wanted[stage]) continue;
    const Macro* macro = stages_[stage].shortest_for(looks);
    if (macro == nullptr) return std::nullopt;
    const Word& word = macro->word;
    words_.apply<Look>(word, looks);
    // Long macros that commute make one. Single moves stay apart, as each shows in the state.
    if (!parts.empty() && parts.back().size() > 1 && word.size() > 1 &&
        words_.commute(parts.back(), word))
      parts.back() = words_.joined(std::move(parts.back()), word);
    else
      parts.push_back(word);
  }
  // Cancelling from further away would make a move depend on a much later stage.
  constexpr std::size_t kReach = 2;
  Word plan;
  for (Word& part : parts) {
    for (const char8_t move : in_teaching_order(std::move(part))) words_.append(plan, move, kReach);
  }
  return plan;
}

Looks Method::scrambled(Rng& rng) const {
  Looks looks = pieces_.goal();
  for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
    for (int left = rng.between(1, 4); left > 0 && !stage->macros().empty(); --left)
      words_.apply<Look>(stage->macros()[rng.below(stage->macros().size())].word, looks);
  }
  return looks;
}

}  // namespace crtr::method
