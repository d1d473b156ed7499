#pragma once

#include "domain/parameters.h"
#include "method/demonstrations.h"

namespace crtr {

/// The `plans` parameter of a puzzle whose moves are permutations.
class PlansFromMoves {
 public:
  /// Stored models and runs may have the `former` name for "rules". `puzzle` is asked only if
  /// needed.
  PlansFromMoves(Parameters& parameters, const std::function<Permutations()>& puzzle,
                 std::string_view former = "rules");

  /// The default. The domain then makes its own walks.
  bool are_random() const { return !demonstrator_; }
  std::string in_spec() const { return are_random() ? "" : ",plans=" + name_; }
  Demonstration demonstrate(Problem solved, int walk, Rng& rng) const;

 private:
  std::string name_;
  std::optional<method::Demonstrator> demonstrator_;
};

}  // namespace crtr
