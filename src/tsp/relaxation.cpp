#include "tsp/relaxation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/watch.h"

namespace crtr::tsp {
namespace {

constexpr Cost kFixed = -1e300;
constexpr Cost kUnreached = 1e300;

struct Arc {
  int from, to;
};

/// A spanning tree of all cities but the first, with an arc into that one and an arc out of it.
class OneTree {
 public:
  explicit OneTree(Relaxation& all)
      : all_(all), outside_(all.count), keys_(all.count), nearest_(all.count) {}

  /// Returns its length, less the tolls.
  Cost grow() {
    arcs.clear();
    all_.is_symmetric ? span_the_rest<true>() : span_the_rest<false>();
    const auto cheapest = [&](bool leaves, int other) {
      int best = 0;
      Cost least = kUnreached;
      for (int city = 1; city < all_.count; ++city) {
        const Cost own = leaves ? all_.tolled(0, city) : all_.tolled(city, 0);
        if (own < least && (city != other || !all_.is_symmetric))
          std::tie(best, least) = std::pair(city, own);
      }
      return best;
    };
    const int next = all_.mates[0] == kNoMate ? cheapest(true, 0) : all_.mates[0];
    arcs.push_back({0, next});
    arcs.push_back({cheapest(false, next), 0});
    Cost length = 0;
    for (const auto [from, to] : arcs) length += all_.tolled(from, to);
    for (int city = 0; city < all_.count; ++city)
      length -= all_.leaving[city] + all_.entering[city];
    return length;
  }

  std::vector<Arc> arcs;
  std::vector<int> order;  ///< In which cities joined the tree.

 private:
  /// Prim's algorithm.
  template <bool kSymmetric>
  void span_the_rest() {
    int left = all_.count - 2;
    std::iota(outside_.begin(), outside_.begin() + left, 2);
    std::fill_n(keys_.begin(), left, kUnreached);
    order.assign(1, 1);
    for (int last = 1; left > 0;) {
      const Cost* row = all_.distances[last];
      const Cost toll = all_.leaving[last];
      const int mate = all_.mates[last];
      int best = 0;
      Cost least = kUnreached;
      for (int i = 0; i < left; ++i) {
        const int city = outside_[i];
        Cost weight = row[city] + toll + all_.entering[city];
        if constexpr (!kSymmetric) weight = std::min(weight, all_.tolled(city, last));
        if (city == mate) weight = kFixed;
        const Cost key = keys_[i];
        nearest_[i] += (last - nearest_[i]) & -static_cast<int>(weight < key);
        keys_[i] = weight = std::min(weight, key);
        best += (i - best) & -static_cast<int>(weight < least);
        least = std::min(least, weight);
      }
      last = outside_[best];
      const int parent = all_.parents[last] = nearest_[best];
      order.push_back(last);
      arcs.push_back(all_.tolled(parent, last) <= all_.tolled(last, parent) ? Arc{parent, last}
                                                                            : Arc{last, parent});
      --left;
      std::tie(outside_[best], keys_[best], nearest_[best]) =
          std::tie(outside_[left], keys_[left], nearest_[left]);
    }
  }

  Relaxation& all_;
  std::vector<int> outside_;
  std::vector<Cost> keys_;
  std::vector<int> nearest_;
};

/// Where directions differ, a start at which each city has a free arc out and a free arc in.
void reduce(Relaxation& all) {
  for (const bool leaves : {true, false}) {
    for (int city = 0; city < all.count; ++city) {
      Cost least = kUnreached;
      for (int other = 0; other < all.count; ++other) {
        if (other != city)
          least = std::min(least, leaves ? all.tolled(city, other) : all.tolled(other, city));
      }
      (leaves ? all.leaving : all.entering)[city] -= least;
    }
  }
}

/// Raises the toll of a city that the tree uses too often, in steps that shrink.
void ascend(Relaxation& all, OneTree& tree) {
  // A step aims to raise the bound by this share of itself.
  constexpr double kFirstAim = 0.25;
  constexpr double kLastAim = 0.003;
  constexpr double kMomentum = 0.5;
  const int steps = 16 + all.count / 3;
  std::vector<Cost> best_leaving = all.leaving;
  std::vector<Cost> best_entering = all.entering;
  std::vector<double> excess(2 * static_cast<std::size_t>(all.count));
  std::vector<double> heading(excess.size());
  all.bound = -kUnreached;
  const int counted = steps / 2;
  for (int step = 0; step < steps; ++step) {
    check_stop();
    const Cost length = tree.grow();
    if (length > all.bound)
      std::tie(all.bound, best_leaving, best_entering) =
          std::tie(length, all.leaving, all.entering);
    std::ranges::fill(excess, -1);
    const double own = all.is_symmetric ? 0.5 : 1;
    for (const auto [from, to] : tree.arcs) {
      excess[from] += own, excess[to] += 1 - own;
      excess[all.count + to] += own, excess[all.count + from] += 1 - own;
    }
    const double size = std::inner_product(excess.begin(), excess.end(), excess.begin(), 0.0);
    // A tour is the best tree that there can be, and stands for all the steps that are left.
    const int share = size == 0 ? std::min(counted, steps - step) : step >= steps - counted ? 1 : 0;
    for (const auto [from, to] : tree.arcs) {
      all.usage[from][to] += static_cast<float>(share) / static_cast<float>(counted);
      if (all.is_symmetric) all.usage[to][from] = all.usage[from][to];
    }
    if (size == 0) break;
    const double gap = kFirstAim *
                       std::pow(kLastAim / kFirstAim, static_cast<double>(step) / steps) *
                       std::abs(all.bound);
    for (std::size_t i = 0; i < excess.size(); ++i)
      heading[i] = kMomentum * heading[i] + (1 - kMomentum) * excess[i];
    for (int city = 0; city < all.count; ++city) {
      all.leaving[city] += gap / size * heading[city];
      all.entering[city] += gap / size * heading[all.count + city];
    }
  }
  all.leaving = std::move(best_leaving);
  all.entering = std::move(best_entering);
}

/// An edge that is forced into the tree drives out the dearest on the way between its ends.
void measure_nearness(Relaxation& all, const OneTree& tree) {
  Square<Cost> dearest(all.count);
  for (std::size_t i = 0; i < tree.order.size(); ++i) {
    const int city = tree.order[i];
    dearest[city][city] = kFixed;
    for (const int other : std::span(tree.order).first(i)) {
      dearest[city][other] = dearest[other][city] =
          std::max(dearest[all.parents[city]][other], all.weights[city][all.parents[city]]);
    }
  }
  const auto [leaves, next] = tree.arcs[tree.arcs.size() - 2];
  const Cost back = all.tolled(tree.arcs.back().from, 0);
  for (int city = 1; city < all.count; ++city) {
    dearest[city][0] = back;
    dearest[0][city] = all.is_symmetric ? back : all.tolled(leaves, next);
  }
  for (int from = 0; from < all.count; ++from) {
    for (int to = 0; to < all.count; ++to) {
      const Cost rise = to == all.mates[from] ? 0 : all.tolled(from, to) - dearest[from][to];
      all.nearness[from][to] = static_cast<float>(std::clamp(rise, 0.0, 1e30));
    }
  }
}

}  // namespace

Relaxation::Relaxation(const Cities& cities)
    : count(cities.count()),
      is_symmetric(cities.is_symmetric()),
      distances(count),
      leaving(count),
      entering(count),
      weights(count),
      parents(count, -1),
      usage(count),
      nearness(count) {
  for (int from = 0; from < count; ++from) {
    mates.push_back(cities.mate(from));
    for (int to = 0; to < count; ++to) {
      const Cost distance =
          is_symmetric && to < from ? distances[to][from] : cities.distance(from, to);
      distances[from][to] = distance;
      is_whole = is_whole && distance < 1e15 &&
                 static_cast<Cost>(static_cast<std::int64_t>(distance)) == distance;
    }
  }
  if (!is_symmetric) reduce(*this);
  OneTree tree(*this);
  ascend(*this, tree);
  tree.grow();
  for (int from = 0; from < count; ++from) {
    for (int to = 0; to < count; ++to)
      weights[from][to] = to == mates[from] ? kFixed : std::min(tolled(from, to), tolled(to, from));
  }
  measure_nearness(*this, tree);
}

}  // namespace crtr::tsp
