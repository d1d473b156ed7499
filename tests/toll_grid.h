#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "crtr/domain.h"

namespace crtr {

/// A walk to the last cell of a square, where the context is the toll for entering each cell.
class TollGrid final : public Domain {
 public:
  static constexpr int kSide = 8;
  static constexpr int kCells = kSide * kSide;
  static constexpr std::array kSteps{-kSide, kSide, -1, 1};

  std::string name() const override { return "tolls"; }
  int move_count(const Problem& /*grid*/) const override { return 4; }

  bool apply(const Problem& /*grid*/, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    const int next = state[0] + kSteps.at(move);
    child[0] = next;
    return next >= 0 && next < kCells && (move < 2 || next / kSide == state[0] / kSide);
  }

  bool has_move_costs() const override { return true; }
  Cost move_cost(const Problem& grid, StateView state, Move move) const override {
    // Coming into a cell from above costs more, so the first way to the goal is often not the best.
    return grid.context[state[0] + kSteps.at(move)] * (move == 1 ? 3 : 1);
  }
  bool is_goal(const Problem& /*grid*/, StateView state) const override {
    return state[0] == kCells - 1;
  }

  Layout layout(const Problem& /*grid*/) const override { return {1, 1, kCells}; }
  void encode(const Problem& /*grid*/, StateView state, std::span<Cell> cells) const override {
    cells[0] = state[0];
  }
  void encode_goal(const Problem& /*grid*/, std::span<Cell> cells) const override {
    cells[0] = kCells - 1;
  }

  /// Random tolls, some of them 0, and any way down and to the right.
  Demonstration demonstrate(Rng& rng) const override {
    Demonstration walk{{kSide, kSide, State(kCells), {0}}, Plan(kSide - 1, 1)};
    for (std::uint8_t& toll : walk.problem.context) toll = rng.between(0, 9);
    walk.plan.resize(2 * (kSide - 1), 3);
    rng.shuffle(walk.plan);
    return walk;
  }

  /// The oracle: Dijkstra's search on the cells, which shares no code with the product's.
  Cost cheapest(const Problem& grid) const {
    std::vector<Cost> costs(kCells, HUGE_VAL);
    std::vector<bool> done(kCells);
    costs[grid.start[0]] = 0;
    while (!done.back()) {
      int nearest = kCells - 1;
      for (int cell = 0; cell < kCells; ++cell)
        nearest = !done[cell] && costs[cell] < costs[nearest] ? cell : nearest;
      done[nearest] = true;
      const State here{static_cast<std::uint8_t>(nearest)};
      State next(1);
      for (Move move = 0; move < 4; ++move) {
        if (apply(grid, here, move, next))
          costs[next[0]] = std::min(costs[next[0]], costs[nearest] + move_cost(grid, here, move));
      }
    }
    return costs.back();
  }
};

}  // namespace crtr
