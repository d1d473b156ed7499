#include <algorithm>
#include <numeric>

#include "core/fail.h"
#include "crtr/choice.h"
#include "crtr/heuristic.h"
#include "puzzles/board.h"
#include "puzzles/grid/notation.h"

namespace crtr {
namespace {

constexpr int kLargestSquare = 7;
constexpr int kMostCells = kLargestSquare * kLargestSquare;

BoardSize checked(BoardSize size) {
  if (std::min(size.rows, size.cols) < 2)
    fail("the board is {}x{}; each side must be at least 2", size.rows, size.cols);
  if (size.rows * size.cols > kMostCells) {
    fail("the board is {0}x{1}; the limit is {2}x{2}, or {3} cells in another shape", size.rows,
         size.cols, kLargestSquare, kMostCells);
  }
  return size;
}

enum class BlankAt : std::uint8_t { last, first };
constexpr auto names_of(BlankAt /*tag*/) { return name_list("blank-last", "blank-first"); }

State solved_tiles(int cells, BlankAt blank) {
  State tiles(cells);
  std::iota(tiles.begin(), tiles.end(), 0);
  if (blank == BlankAt::last) std::ranges::rotate(tiles, tiles.begin() + 1);
  return tiles;
}

int position_of(StateView tiles, int tile) {
  return static_cast<int>(std::ranges::find(tiles, tile) - tiles.begin());
}

/// A move swaps two cells and shifts the blank by one, so the two parities change together.
bool can_reach(State tiles, StateView goal, int cols) {
  const int from = position_of(tiles, 0);
  const int to = position_of(goal, 0);
  int parity = from / cols + from % cols + to / cols + to % cols;
  for (std::size_t cell = 0; cell < tiles.size(); ++cell) {
    if (tiles[cell] == goal[cell]) continue;
    std::swap(tiles[cell], tiles[position_of(tiles, goal[cell])]);
    ++parity;
  }
  return parity % 2 == 0;
}

/// With "auto", half as long again as the plans of random boards, which grow with the side cubed.
int walk_length(Parameters& parameters, BoardSize size) {
  if (parameters.text("walk") == "auto")
    return 5 * size.rows * size.cols * std::max(size.rows, size.cols) / 4;
  return parameters.number("walk", 1, 100000).value_or(150);
}

/// The sum of the rows and columns between each tile and its place in the goal.
class ManhattanDistance final : public Heuristic {
 public:
  void score(std::span<const Query> queries) override {
    for (const Query& query : queries) {
      const Problem& problem = *query.problem;
      const int cells = problem.rows * problem.cols;
      const int cols = problem.cols;
      std::array<int, kMostCells> homes{};
      for (int cell = 0; cell < cells; ++cell) homes[problem.context[cell]] = cell;
      for (std::size_t i = 0; i < query.count(); ++i) {
        int sum = 0;
        for (int cell = 0; cell < cells; ++cell) {
          const int tile = query.states[i * cells + cell];
          const int home = tile == 0 ? cell : homes[tile];
          sum += std::abs(cell / cols - home / cols) + std::abs(cell % cols - home % cols);
        }
        query.distances[i] = static_cast<float>(sum);
      }
    }
  }
};

/// A state is the tile on each cell, 0 for the blank. The context is the goal state.
class NPuzzle final : public FourWayDomain {
 public:
  explicit NPuzzle(Parameters& parameters)
      : size_(checked(board_size(parameters, 2).value_or(BoardSize{4, 4}))),
        walk_(walk_length(parameters, size_)),
        blank_(parse_choice<BlankAt>("goal", parameters.text("goal").value_or("blank-last"))) {}

  std::string name() const override { return "npuzzle"; }
  std::string spec() const override {
    return fmt::format("npuzzle:size={},walk={},goal={}", size_.text(), walk_, name_of(blank_));
  }
  std::string spec_for(const Problem& problem) const override {
    return "npuzzle:size=" + BoardSize{problem.rows, problem.cols}.text();
  }

  int move_count(const Problem& /*problem*/) const override { return kDirections; }

  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    const int blank = position_of(state, 0);
    const int next = step_from(problem, blank, move);
    if (next < 0) return false;
    std::ranges::copy(state, child.begin());
    std::swap(child[blank], child[next]);
    return true;
  }

  bool is_goal(const Problem& problem, StateView state) const override {
    return std::ranges::equal(state, problem.context);
  }

  std::optional<std::string> why_unsolvable(const Problem& problem) const override {
    if (can_reach(problem.start, problem.context, problem.cols)) return std::nullopt;
    std::string reason = "the tiles have the wrong parity for this goal";
    const BlankAt other = blank_ == BlankAt::last ? BlankAt::first : BlankAt::last;
    if (can_reach(problem.start, solved_tiles(problem.rows * problem.cols, other), problem.cols)) {
      reason += fmt::format("; they can be solved with npuzzle:goal={}", name_of(other));
    }
    return reason;
  }

  /// Names cannot move the blank's home. So the usual goal stands for `goal` with its blank slid
  /// there, and the last moves slide it back.
  std::optional<Relabelled> relabel(const Problem& problem, StateView goal) const override {
    Relabelled renamed{problem};
    State near(goal.begin(), goal.end());
    const int home = position_of(problem.context, 0);
    for (int blank = position_of(near, 0); blank != home;) {
      const bool in_row = blank / problem.cols == home / problem.cols;
      const Move direction = (in_row ? 2 : 0) + (blank < home ? 1 : 0);
      const int next = step_from(problem, blank, direction);
      std::swap(near[blank], near[next]);
      renamed.last_moves.insert(renamed.last_moves.begin(), opposite(direction));
      blank = next;
    }
    for (std::uint8_t& tile : renamed.problem.start)
      tile = problem.context[position_of(near, tile)];
    return renamed;
  }

  std::optional<State> goal_state(const Problem& problem) const override { return problem.context; }

  std::unique_ptr<Heuristic> plain_heuristic() const override {
    return std::make_unique<ManhattanDistance>();
  }

  Layout layout(const Problem& problem) const override {
    return {problem.rows, problem.cols, problem.rows * problem.cols};
  }

  void encode(const Problem& problem, StateView state, std::span<Cell> cells) const override {
    if (problem.context[0] != 0) {
      std::ranges::copy(state, cells.begin());
      return;
    }
    // Turned half round and relabelled, a blank-first puzzle is a blank-last one.
    const std::size_t count = state.size();
    for (std::size_t i = 0; i < count; ++i) cells[count - 1 - i] = (count - state[i]) % count;
  }

  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    encode(problem, problem.context, cells);
  }

  Demonstration demonstrate(Rng& rng) const override {
    return reversed_walk(*this, solved(size_), walk_, opposite, false, rng);
  }

  Problem generate(Rng& rng) const override {
    Problem problem = solved(size_);
    do {
      rng.shuffle(problem.start);
    } while (!can_reach(problem.start, problem.context, size_.cols));
    return problem;
  }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    const GridNotation notation{.zeros = "_.xX-", .largest_side = kLargestSquare, .size = size_};
    read_grids(lines, notation, [this](const Grid& grid) { return build(grid); }, on_instance);
  }

  std::string format(const Problem& problem, StateView state) const override {
    return join_cells(problem, " ", problem.rows == problem.cols ? " " : " | ",
                      [&](int cell) { return std::to_string(state[cell]); });
  }

  std::string draw(const Problem& problem, StateView state) const override {
    return join_cells(problem, " ", "\n", [&](int cell) {
      return state[cell] == 0 ? " ." : fmt::format("{:2}", state[cell]);
    });
  }

 private:
  Problem solved(BoardSize size) const {
    const State goal = solved_tiles(size.rows * size.cols, blank_);
    return {size.rows, size.cols, goal, goal};
  }

  Problem build(const Grid& grid) const {
    Problem problem = solved(checked({grid.rows, grid.cols}));
    problem.start.clear();
    for (const int tile : grid.cells) {
      if (tile >= std::ssize(grid.cells)) {
        fail("tile {} is too large: tiles go up to {}, and the blank is 0", tile,
             grid.cells.size() - 1);
      }
      if (std::ranges::count(grid.cells, tile) > 1) fail("tile {} appears twice", tile);
      problem.start.push_back(tile);
    }
    return problem;
  }

  BoardSize size_;
  int walk_;
  BlankAt blank_;
};

}  // namespace

std::shared_ptr<const Domain> make_npuzzle(Parameters& parameters) {
  return std::make_shared<NPuzzle>(parameters);
}

}  // namespace crtr
