#include "tsp/open_tree.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace crtr::tsp {
namespace {

/// The pieces that a tree falls into.
struct Pieces {
  std::vector<City> leaders, sizes, ends;

  City find(City city) {
    while (leaders[city] != city) city = leaders[city] = leaders[leaders[city]];
    return city;
  }
  void join(Edge edge) {
    City kept = find(edge.one);
    City gone = find(edge.other);
    if (sizes[kept] < sizes[gone]) std::swap(kept, gone);
    leaders[gone] = kept;
    sizes[kept] += sizes[gone];
  }
};

}  // namespace

TreeMender::TreeMender(const Relaxation& all) : all_(all), by_weight_(all.count) {
  std::vector<std::pair<Cost, City>> row;
  for (int city = 0; city < all.count; ++city) {
    row.clear();
    for (int other = 0; other < all.count; ++other) {
      if (other != city) row.emplace_back(all.weights[city][other], other);
    }
    std::ranges::sort(row, {}, &std::pair<Cost, City>::first);
    std::ranges::transform(row, by_weight_[city], &std::pair<Cost, City>::second);
  }
}

Cost TreeMender::remove(City city, const std::uint64_t* open, std::span<Edge> edges) const {
  thread_local Pieces own;
  Pieces& pieces = own;
  pieces.ends.clear();
  Cost change = 0;
  std::size_t kept = edges.size();
  for (std::size_t i = kept; i-- > 0;) {
    if (edges[i].one != city && edges[i].other != city) continue;
    pieces.ends.push_back(edges[i].one ^ edges[i].other ^ city);
    change -= length_of(edges[i]);
    edges[i] = edges[--kept];
  }
  if (pieces.ends.size() < 2) return change;
  pieces.leaders.resize(all_.count);
  std::iota(pieces.leaders.begin(), pieces.leaders.end(), 0);
  pieces.sizes.assign(all_.count, 1);
  for (const Edge edge : edges.first(kept)) pieces.join(edge);
  // The shortest edge out of any piece is in the new tree, and the smallest piece has the fewest.
  while (pieces.ends.size() > 1) {
    std::ranges::swap(pieces.ends.back(), *std::ranges::min_element(pieces.ends, {}, [&](City end) {
                        return pieces.sizes[pieces.find(end)];
                      }));
    Edge best{pieces.ends.back(), pieces.ends.front()};
    Cost least = all_.weights[best.one][best.other];
    const City piece = pieces.find(best.one);
    for (int word = 0; word * 64 < all_.count; ++word) {
      for (std::uint64_t bits = open[word]; bits != 0; bits &= bits - 1) {
        const auto inside = static_cast<City>(word * 64 + std::countr_zero(bits));
        if (pieces.find(inside) != piece) continue;
        for (const City other : neighbours(inside)) {
          if (all_.weights[inside][other] >= least) break;
          if (!is_open(open, other) || pieces.find(other) == piece) continue;
          best = {inside, other};
          least = all_.weights[inside][other];
        }
      }
    }
    pieces.join(edges[kept++] = best);
    change += length_of(best);
    pieces.ends.pop_back();
  }
  return change;
}

}  // namespace crtr::tsp
