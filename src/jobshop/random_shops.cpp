#include "jobshop/random_shops.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "domain/parameters.h"

namespace crtr::jobshop {
namespace {

enum class Routing : std::uint8_t { any, two_stages, nearly_flow };

struct ShopKind {
  Routing routing;
  Range durations;
};

constexpr ShopKind kTaillards{Routing::any, {1, 99}};
constexpr std::array kOtherKinds{
    ShopKind{Routing::two_stages, {1, 100}}, ShopKind{Routing::two_stages, {1, 200}},
    ShopKind{Routing::nearly_flow, {1, 99}}, ShopKind{Routing::nearly_flow, {5, 99}},
    ShopKind{Routing::any, {1, 200}},        ShopKind{Routing::any, {50, 100}},
    ShopKind{Routing::any, {10, 50}},        ShopKind{Routing::any, {1, 10}},
};

std::vector<int> random_route(Routing routing, int machines, Rng& rng) {
  std::vector<int> route(machines);
  std::iota(route.begin(), route.end(), 0);
  if (routing == Routing::nearly_flow) {
    for (int swaps = rng.between(0, 2 * machines); swaps > 0 && machines > 1; --swaps) {
      const std::size_t place = rng.below(machines - 1);
      std::swap(route[place], route[place + 1]);
    }
    return route;
  }
  rng.shuffle(route);
  if (routing == Routing::two_stages)
    std::ranges::stable_partition(route, [&](int machine) { return machine < machines / 2; });
  return route;
}

}  // namespace

Shop random_shop(int jobs, int machines, Rng& rng) {
  const auto [routing, durations] =
      rng.chance(0.75) ? kTaillards : kOtherKinds.at(rng.below(kOtherKinds.size()));
  Shop shop = empty_shop(jobs, machines);
  for (int job = 1; job <= jobs; ++job) {
    for (const int machine : random_route(routing, machines, rng))
      shop.operations.push_back({machine, rng.between(durations.low, durations.high)});
    shop.firsts.push_back(job * machines);
  }
  return shop;
}

}  // namespace crtr::jobshop
