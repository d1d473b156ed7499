#pragma once

#include <memory>

#include "crtr/rng.h"
#include "method/sieve.h"

namespace crtr::method {

/// A way from any state to the goal, worked out from a puzzle's moves alone. It solves one slot
/// after another, by macros that leave the earlier ones solved.
class Method {
 public:
  /// Throws Error if a macro would be too long.
  Method(Pieces pieces, Words words, Order order, Effort effort);

  const Pieces& pieces() const { return pieces_; }
  const Words& words() const { return words_; }
  const Order& order() const { return order_; }
  const std::vector<Stage>& stages() const { return stages_; }

  /// Takes the shortest macro at each stage, so that a state tells the next move. It may fail where
  /// pieces look alike.
  std::optional<Word> plain_plan(Looks looks) const;
  /// A random state that can be solved.
  Looks scrambled(Rng& rng) const;

 private:
  Word in_teaching_order(Word word) const;

  Pieces pieces_;
  Words words_;
  Order order_;
  std::vector<Stage> stages_;
  std::vector<std::size_t> first_spoilt_;  ///< For each move, the first stage that it undoes.
};

enum class Purpose : std::uint8_t {
  plain_plans,
  search  ///< It has many more macros, and takes seconds to work out.
};

/// The last few are kept, so asking again is quick. Throws Error if the puzzle is past the limits.
std::shared_ptr<const Method> method_for(const Permutations& puzzle, Purpose purpose);

}  // namespace crtr::method
