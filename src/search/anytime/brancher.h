#pragma once

#include "crtr/domain.h"

namespace crtr {

/// A problem's branches as a network sees them, in search and in training alike. It stays on one
/// thread.
class Brancher {
 public:
  /// `of_states` may be null. Otherwise it raises the estimates to its own. All must outlive it.
  Brancher(const Rules& rules, const Problem& problem, const Expander& expander,
           Heuristic* of_states);

  const Expander& expander() const { return expander_; }
  /// The cost that stands for 1 in a row, and in a learned distance.
  Cost row_unit() const { return expander_.unit() > 0 ? expander_.unit() : 1; }

  /// Replaces what `out` holds.
  void expand(StateView states, Branches& out);

 private:
  void estimate(Branches& out);

  const Problem& problem_;
  const Expander& expander_;
  Heuristic* of_states_;
  Goal goal_;
  Cost cost_of_a_move_ = 1;
  std::vector<float> distances_;
};

/// One with the problem's own expander, and the domain's plain heuristic.
struct OwnBrancher {
  OwnBrancher(const Domain& domain, const Problem& problem)
      : expander(domain.expander(problem)),
        plain(domain.plain_heuristic()),
        brancher(domain, problem, *expander, plain.get()) {}

  std::unique_ptr<Expander> expander;
  std::unique_ptr<Heuristic> plain;
  Brancher brancher;
};

}  // namespace crtr
