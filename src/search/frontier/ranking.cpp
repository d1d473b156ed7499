#include "search/frontier/ranking.h"

#include <hwy/contrib/sort/vqsort.h>

#include "core/watch.h"

namespace crtr {

void sort_lowest(std::span<Rank> ranks, std::size_t count) {
  // The vector sort takes so few whole, in one sorting network.
  constexpr std::size_t kFew = 64;
  if (count >= ranks.size() || ranks.size() <= kFew)
    return hwy::VQSort(ranks.data(), ranks.size(), hwy::SortAscending());
  hwy::VQSelect(ranks.data(), ranks.size(), count, hwy::SortAscending());
  check_stop();
  hwy::VQSort(ranks.data(), count, hwy::SortAscending());
}

}  // namespace crtr
