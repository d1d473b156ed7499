#include "search/table.h"

#include "core/fail.h"
#include "search/anytime/anytime_search.h"
#include "search/ends_search.h"
#include "search/frontier/passes.h"
#include "search/lazy/lazy_search.h"
#include "search/staged_search.h"

namespace crtr {

std::vector<SearchKind>& search_table() {
  // Those that `Algorithm` names go first, in its order. The first two are the paper's, which
  // report the plan that they found as it is.
  static std::vector<SearchKind> table{
      {"bestfs", search_frontier, true, 6000, 0},
      {"greedy", search_frontier, true, 6000, 0},
      {"astar", search_frontier, true},
      {"beam", search_frontier, true},
      {"lazy", search_lazily},
      {"anytime", search_any_time, false, 1'000'000, 0, true},
      {"stages", search_by_stages, false, 10'000'000, 20'000, false, true},
      {"ends", search_from_both_ends, false, 1'000'000, 0},
  };
  return table;
}

std::vector<std::string_view> names_of(Algorithm /*tag*/) {
  std::vector<std::string_view> names;
  for (const SearchKind& kind : search_table()) names.push_back(kind.name);
  return names;
}

SearchSettings SearchSettings::defaults_for(Algorithm algorithm) {
  return {.algorithm = algorithm, .budget = kind_of(algorithm).usual_budget};
}

std::int64_t SearchSettings::shortener_budget() const {
  return shorten >= 0 ? shorten : kind_of(algorithm).usual_shortening;
}

void SearchSettings::check() const {
  check_range("budget", budget, 1, 4e9);
  check_range("top-k", top_k, 0, 65536);
  check_range("weight", weight, 0, 1e6);
  check_range("retention", retention, 0, 1);
  check_range("width", width, 0, 1 << 24);
  check_range("seconds", seconds, 0, 1e9);
  check_range("memory", memory_mb, 1, 1e9);
  check_range("shorten", shorten, -1, 1e9);
  if (improve && seconds == 0) fail("improve needs seconds to spend");
}

}  // namespace crtr
