#include "puzzles/lights_algebra.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "core/state_store.h"
#include "core/watch.h"

namespace crtr::lights {
namespace {

using Row = std::uint64_t;

/// What stays lit in the last row after pressing `first` in the first, and chasing.
Row chase(const Problem& board, State state, Row first, Plan& presses) {
  for (int col = 0; col < board.cols; ++col) {
    if (((first >> col) & 1) == 0) continue;
    press(board, state, col);
    presses.push_back(col);
  }
  for (int below = board.cols; below < board.rows * board.cols; ++below) {
    if (!is_lit(state, below - board.cols)) continue;
    press(board, state, below);
    presses.push_back(below);
  }
  const int last_row = (board.rows - 1) * board.cols;
  Row left = 0;
  for (int col = 0; col < board.cols; ++col) {
    if (is_lit(state, last_row + col)) left |= Row{1} << col;
  }
  return left;
}

/// Chasing is linear, so Gaussian elimination finds the first-row presses that cancel what it
/// leaves.
struct Equations {
  struct Effect {
    Row left, first;
  };

  explicit Equations(const Problem& board) {
    Plan unused;
    for (int col = 0; col < board.cols; ++col) {
      const Row first = Row{1} << col;
      const Effect effect =
          reduced({chase(board, State(board.start.size()), first, unused), first});
      effect.left != 0 ? basis.push_back(effect) : idle.push_back(effect.first);
    }
    start = reduced({chase(board, board.start, 0, unused), 0});
  }

  Effect reduced(Effect effect) const {
    for (const auto& [left, first] : basis) {
      if ((effect.left ^ left) < effect.left) effect = {effect.left ^ left, effect.first ^ first};
    }
    return effect;
  }

  std::vector<Effect> basis;
  std::vector<Row> idle;  ///< First rows whose chase changes no light.
  Effect start{};
};

Plan fewest_presses(const Problem& board) {
  constexpr std::size_t kMostCombined = 10;
  const Equations equations(board);
  Row first = equations.start.first;
  Plan best;
  chase(board, board.start, first, best);
  // In the order of the Gray code, so that each solution is one change from the last.
  for (unsigned count = 1; count < 1U << std::min(equations.idle.size(), kMostCombined); ++count) {
    check_stop();
    first ^= equations.idle[std::countr_zero(count)];
    Plan presses;
    chase(board, board.start, first, presses);
    if (presses.size() < best.size()) best = std::move(presses);
  }
  return best;
}

class SolutionFollower final : public Heuristic {
 public:
  bool rates_moves() const override { return true; }

  Goal take_goal(const Problem& board) override {
    auto next = std::make_shared<NextMoves>();
    State state = board.start;
    for (const Move move : fewest_presses(board)) {
      next->emplace(hash_state(state), move);
      press(board, state, move);
    }
    return {.prepared = std::move(next)};
  }

  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      const auto& next = *static_cast<const NextMoves*>(query.goal->prepared.get());
      const std::size_t size = query.problem->start.size();
      std::ranges::fill(query.distances, 1.F);
      for (std::size_t i = 0; i < query.count(); ++i) {
        const auto found = next.find(hash_state(query.states.subspan(i * size, size)));
        if (found != next.end()) query.distances[i * query.per_state + found->second] = 0;
      }
    }
  }

 private:
  using NextMoves = std::unordered_map<std::uint64_t, Move>;
};

}  // namespace

bool is_solvable(const Problem& board) { return Equations(board).start.left == 0; }

std::unique_ptr<Heuristic> solution_follower() { return std::make_unique<SolutionFollower>(); }

}  // namespace crtr::lights
