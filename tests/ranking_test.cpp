#include "search/frontier/ranking.h"

#include <set>

#include "helpers.h"
#include "solve/device_advice.h"

namespace crtr {
namespace {

TEST(Ranks, SortAsTheirRatingsAndThenTheirNumbersDo) {
  const std::vector<float> ratings{-HUGE_VALF, -3e38F, -1.5F, -1e-44F,  -0.F,
                                   0.F,        1e-44F, 2,     HUGE_VALF};
  for (const float one : ratings) {
    EXPECT_EQ(rating_in(rank_of(one, 7)), one);
    for (const float other : ratings)
      EXPECT_EQ(rank_of(one, 1) < rank_of(other, ~0U), one <= other);
  }
}

TEST(Ranks, TheLowestComeFirstAndNoneIsLost) {
  Rng rng(0);
  for (const std::size_t size : {0, 1, 49, 65, 3000}) {
    std::vector<Rank> ranks(size);
    for (std::uint32_t i = 0; i < size; ++i)
      ranks[i] = rank_of(static_cast<float>(rng.below(50)), i);
    std::vector<Rank> sorted = ranks;
    std::ranges::sort(sorted);
    sort_lowest(ranks, size / 3);
    EXPECT_TRUE(
        std::ranges::equal(std::span(ranks).first(size / 3), std::span(sorted).first(size / 3)));
    std::ranges::sort(ranks);
    EXPECT_EQ(ranks, sorted);
  }
}

TEST(OpenList, GivesWhatASetWould) {
  Rng rng(0);
  OpenList list;
  std::multiset<Rank> set;
  for (Rank turn = 0; turn < 20000; ++turn) {
    if (set.empty() || rng.chance(0.48)) {
      const Rank rank = rng.chance(0.9) ? turn : rng.below(turn + 1);
      list.push(rank);
      set.insert(rank);
    } else {
      ASSERT_EQ(list.top(), *set.begin());
      list.pop();
      set.erase(set.begin());
    }
    ASSERT_EQ(list.size(), set.size());
  }
}

TEST(DeviceAdvice, WarnsOfSmallNetworksAndNarrowSearches) {
  const Architecture large{.input = {6, 9, 6}, .width = 512, .depth = 8};
  const SearchSettings beam{.algorithm = Algorithm::beam, .budget = 5000000, .width = 4096};
  EXPECT_EQ(why_gpu_is_slower(large, beam, 1), "");
  EXPECT_TRUE(mentions(why_gpu_is_slower({.width = 96, .depth = 2}, beam, 1), "so small"));
  EXPECT_TRUE(mentions(why_gpu_is_slower(large, {.budget = 6000}, 3), "only 3 nodes"));
  EXPECT_EQ(why_gpu_is_slower(large, {.budget = 6000}, 1000), "");
  EXPECT_TRUE(mentions(why_gpu_is_slower(large, {.budget = 5000000}, 1000), "only one node"));
}

}  // namespace
}  // namespace crtr
