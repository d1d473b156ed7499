#include "method/order.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <tuple>

#include "core/watch.h"

namespace crtr::method {
namespace {

using MoveSet = std::bitset<Pieces::kMostMoves>;

struct Kind {
  std::size_t orbit = 0;
  std::vector<Point> homes;
  MoveSet spoiling;  ///< The moves that bring another look to one of its homes.
};

std::vector<Kind> kinds_of(const Pieces& pieces) {
  std::map<std::pair<std::size_t, Look>, Kind> by_look;
  for (std::size_t slot = 0; slot < pieces.count(); ++slot) {
    const Point home = pieces.home(slot);
    Kind& kind = by_look[{pieces.orbit_of(slot), pieces.goal()[home]}];
    kind.orbit = pieces.orbit_of(slot);
    kind.homes.push_back(home);
    for (std::size_t move = 0; move < pieces.moves().size(); ++move) {
      if (pieces.goal()[pieces.moves()[move][home]] != pieces.goal()[home]) kind.spoiling.set(move);
    }
  }
  std::vector<Kind> kinds;
  kinds.reserve(by_look.size());
  for (auto& [look, kind] : by_look) kinds.push_back(std::move(kind));
  return kinds;
}

/// `turns` has a number for each orbit, and those with a lower one go first. With `easiest_first`,
/// a kind that no free move can reach waits until the end.
Order grow(const Pieces& pieces, std::vector<Kind> left, const std::vector<std::size_t>& turns,
           bool easiest_first) {
  Order order;
  MoveSet spent;
  const auto rank = [&](const Kind& kind) {
    const std::size_t costs = (kind.spoiling & ~spent).count();
    const MoveSet free = ~(spent | kind.spoiling);
    // Moves are best given up where that finishes a whole block.
    const auto finishes = std::ranges::count_if(
        left, [&](const Kind& other) { return !easiest_first && (other.spoiling & free).none(); });
    return std::tuple(turns[kind.orbit], easiest_first && costs == 0, costs, -finishes,
                      easiest_first ? 0 : kind.spoiling.count());
  };
  while (!left.empty()) {
    check_stop();
    const auto next = std::ranges::min_element(left, {}, rank);
    spent |= next->spoiling;
    order.kind_starts.insert(order.kind_starts.end(), next->homes.size(), order.stages());
    for (const Point home : next->homes) {
      order.salts.push_back(mixed(order.stages(), 0));
      order.homes.push_back(home);
      order.wanted.push_back(pieces.goal()[home]);
    }
    left.erase(next);
  }
  return order;
}

}  // namespace

std::vector<Order> likely_orders(const Pieces& pieces) {
  constexpr std::size_t kMostOrbitsInTurn = 5;
  const std::vector<Kind> kinds = kinds_of(pieces);
  const std::size_t orbits = kinds.empty() ? 0 : kinds.back().orbit + 1;
  std::vector<Order> orders;
  const auto add = [&](const std::vector<std::size_t>& turns, bool easiest_first) {
    Order order = grow(pieces, kinds, turns, easiest_first);
    if (std::ranges::count(orders, order) == 0) orders.push_back(std::move(order));
  };
  const std::vector<std::size_t> together(orbits, 1);
  add(together, false);
  add(together, true);
  for (std::size_t orbit = 0; orbit < orbits && orbits <= kMostOrbitsInTurn; ++orbit) {
    for (const std::size_t turn : {0, 2}) {
      std::vector<std::size_t> turns = together;
      turns[orbit] = turn;
      add(turns, false);
    }
  }
  return orders;
}

}  // namespace crtr::method
