#pragma once

#include "core/stopwatch.h"
#include "search/best_plan.h"
#include "search/search.h"

namespace crtr {

/// Spends an instance's `seconds` on ever cheaper plans. Each pass searches again, more widely than
/// the last, for a plan that beats the best, and then shortens the best.
class Improver {
 public:
  using Score = std::function<void(const Query&)>;

  Improver(const Domain& domain, const Problem& problem, const SearchSettings& settings,
           Heuristic& heuristic, Score score);

  /// Ends early if it proves that no plan is cheaper, or can try nothing more.
  void run();
  /// The best so far, with the counts of all passes. It holds even after `run` has thrown.
  Result& result() { return best_; }

 private:
  /// The first pass of a lazy search, which A* follows. Returns whether there is a plan to beat.
  bool search_lazily();
  /// Returns how the search ended.
  Result search();
  void take(Plan plan) { keep_if_cheaper(domain_, problem_, std::move(plan), best_); }
  /// Returns false if there is no wider search.
  bool widen(const Result& last);

  const Domain& domain_;
  const Problem& problem_;
  SearchSettings settings_;
  Heuristic& heuristic_;
  Score score_;
  Stopwatch clock_;
  Result best_{.reason = "the time is up"};
};

}  // namespace crtr
