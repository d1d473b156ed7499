#pragma once

#include "crtr/rng.h"
#include "method/words.h"

namespace crtr::method {

/// States that look nearly solved, and almost always are far from it. Walks from the goal seldom
/// reach one, but a search that follows a model does, and is held up there.
class Decoys {
 public:
  /// Throws Error if the puzzle is past the limits, or none is found.
  Decoys(Permutations puzzle, Rng& rng);

  /// `state` must be one of the puzzle's, and becomes a decoy or a state next to one.
  void draw(Rng& rng, std::span<std::uint8_t> state) const;

 private:
  Word random_word(int length, Rng& rng) const;
  /// Keeps the states in which repeating a walk has brought at least half of the points back.
  void add_powers(const Shuffle& effect, std::vector<std::size_t>& kept_by_size);

  Permutations puzzle_;
  Pieces pieces_;
  Words words_;
  std::vector<Looks> pool_;
};

}  // namespace crtr::method
