#pragma once

#include "domain/parameters.h"
#include "method/demonstrations.h"

namespace crtr {

/// The `plans` parameter of a puzzle whose moves are permutations.
class PlansFromMoves {
 public:
  /// A built-in puzzle has a `former` name for "rules", which stored models and runs may use. Its
  /// recipes serve every size, so past the method's limits it takes random walks. `puzzle` is asked
  /// only if needed.
  PlansFromMoves(Parameters& parameters, const std::function<Permutations()>& puzzle,
                 std::string_view former = "");

  /// The default. The domain then makes its own walks.
  bool are_random() const { return !demonstrator_; }
  std::string in_spec() const { return name_ == "random" ? "" : ",plans=" + name_; }
  Demonstration demonstrate(Problem solved, int walk, Rng& rng) const;

 private:
  std::string name_;
  std::optional<method::Demonstrator> demonstrator_;
};

}  // namespace crtr
