#pragma once

#include <crtr/domain.h>

// The heuristics of searches.json. They count in whole numbers, so every processor agrees.
namespace crtr::signatures {

/// Rates a state by the cells that differ from the goal's. Or rates each move by that count in its
/// child, and a little by its number.
class CellsAstray final : public Heuristic {
 public:
  CellsAstray(const Domain& domain, bool rates_moves)
      : domain_(domain), rates_moves_(rates_moves) {}

  bool rates_moves() const override { return rates_moves_; }

  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      const Problem& problem = *query.problem;
      State child = problem.start;
      for (std::size_t i = 0; i < query.distances.size(); ++i) {
        const StateView state =
            query.states.subspan(i / query.per_state * child.size(), child.size());
        const auto move = static_cast<Move>(i % query.per_state);
        if (!rates_moves_) {
          query.distances[i] = astray(problem, state);
        } else if (domain_.apply(problem, state, move, child)) {
          query.distances[i] = 4 * astray(problem, child) + static_cast<float>(move % 3);
        } else {
          query.distances[i] = 1;
        }
      }
    }
  }

 private:
  float astray(const Problem& problem, StateView state) const {
    std::vector<Cell> cells(domain_.layout(problem).size());
    std::vector<Cell> goal(cells.size());
    domain_.encode(problem, state, cells);
    domain_.encode_goal(problem, goal);
    int count = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) count += cells[i] != goal[i] ? 1 : 0;
    return static_cast<float>(count);
  }

  const Domain& domain_;
  bool rates_moves_;
};

}  // namespace crtr::signatures
