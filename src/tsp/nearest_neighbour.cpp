#include "tsp/nearest_neighbour.h"

#include <algorithm>
#include <numeric>

#include "core/watch.h"

namespace crtr::tsp {
namespace {

/// A state is the number of cities that have been visited.
class OneTour final : public Expander {
 public:
  explicit OneTour(const Cities& cities) : tour_(cities.count()), costs_(cities.count()) {
    std::iota(tour_.begin(), tour_.end(), 0);
    for (std::size_t place = 1; place < tour_.size(); ++place) {
      check_stop_at(place);
      const int last = tour_[place - 1];
      const int mate = cities.mate(last);
      std::size_t best = place;
      Cost least = kNoPlan;
      for (std::size_t other = place; other < tour_.size(); ++other) {
        const Cost distance = tour_[other] == mate ? -1 : cities.distance(last, tour_[other]);
        if (distance < least) std::tie(best, least) = std::pair(other, distance);
      }
      std::swap(tour_[place], tour_[best]);
      costs_[place] = cities.distance(last, tour_[place]);
    }
    costs_.back() += cities.distance(tour_.back(), 0);
  }

  State start() const override { return {0, 0}; }
  std::size_t key_bytes() const override { return 2; }
  bool revisits() const override { return false; }

  void expand(StateView states, Branches& out) const override {
    const std::size_t place = visited(states);
    out.add(
        {.cost = costs_[place], .move = tour_[place], .reaches_goal = place + 1 == tour_.size()});
    // Two cities have no other tour.
    out.end_state(tour_.size() > 2 && place == 1 ? 0 : kNoPlan);
  }

  void make_child(StateView state, Move /*move*/, std::span<std::uint8_t> child) const override {
    const std::size_t place = visited(state) + 1;
    child[0] = place % 256;
    child[1] = place / 256;
  }

 private:
  static std::size_t visited(StateView state) { return state[0] + 256 * state[1]; }

  Plan tour_;
  std::vector<Cost> costs_;
};

}  // namespace

std::unique_ptr<Expander> nearest_neighbour(const Cities& cities) {
  return std::make_unique<OneTour>(cities);
}

}  // namespace crtr::tsp
