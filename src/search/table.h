#pragma once

#include "search/attempt.h"

namespace crtr {

/// One algorithm. An `Algorithm` is a place in the table.
struct SearchKind {
  std::string_view name;
  /// Finds a first plan, shortens it and has it translated, or says why there is none.
  void (*find_plan)(Attempt& attempt, Heuristic& heuristic, const Score& score) = nullptr;
  /// Whether it is a FrontierSearch, so that several can share a batch, and it can be widened.
  bool goes_in_rounds = false;
  std::int64_t usual_budget = 1'000'000;
  std::int64_t usual_shortening = 20'000;
  /// Whether it spends all its time on a cheaper plan, and shares one instance among threads.
  bool is_anytime = false;
  /// Whether `find_plan` itself spends the time that `improve` gives.
  bool improves = is_anytime;
};

std::vector<SearchKind>& search_table();

inline const SearchKind& kind_of(Algorithm algorithm) {
  return search_table().at(static_cast<std::size_t>(algorithm));
}

}  // namespace crtr
