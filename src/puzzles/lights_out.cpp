#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "core/fail.h"
#include "puzzles/board.h"
#include "puzzles/grid/notation.h"
#include "puzzles/lights_algebra.h"
#include "puzzles/plans_from_moves.h"
#include "search/blind.h"
#include "text/strings.h"

namespace crtr {
namespace {

constexpr int kLargestGroup = 8;

using lights::is_lit, lights::is_solvable, lights::press, lights::toggle;

Problem dark_board(int rows, int cols) { return {rows, cols, {}, State((rows * cols + 7) / 8)}; }

/// Each light is a piece with two sides, and a press turns some over.
Permutations flips_of(const Problem& board) {
  const int lights = board.rows * board.cols;
  Permutations puzzle{.read =
                          [](StateView state, std::span<Cell> labels) {
                            for (std::size_t side = 0; side < labels.size(); ++side)
                              labels[side] = side % 2 ^ (is_lit(state, side / 2) ? 1 : 0);
                          },
                      .write =
                          [](std::span<const Cell> labels, std::span<std::uint8_t> state) {
                            std::ranges::fill(state, 0);
                            for (std::size_t side = 0; side < labels.size(); side += 2) {
                              if (labels[side] == 1) toggle(state, side / 2);
                            }
                          }};
  for (int cell = 0; cell < lights; ++cell) {
    puzzle.goal.insert(puzzle.goal.end(), {0, 1});
    State flipped(board.start.size());
    press(board, flipped, cell);
    std::vector<int>& move = puzzle.moves.emplace_back();
    for (int side = 0; side < 2 * lights; ++side)
      move.push_back(side ^ (is_lit(flipped, side / 2) ? 1 : 0));
  }
  return puzzle;
}

/// A state is one bit per light, and a move is the number of the cell pressed.
class LightsOut final : public Domain {
 public:
  explicit LightsOut(Parameters& parameters)
      : stated_size_(board_size(parameters, 1)),
        size_(stated_size_.value_or(BoardSize{7, 7})),
        walk_(parameters.number("walk", 1, 100000).value_or(size_.rows * size_.cols)),
        scramble_(parameters.number("scramble", 0, 100000).value_or(0)),
        plans_(
            parameters, [&] { return flips_of(dark_board(size_.rows, size_.cols)); }, "chase"),
        group_(parameters.number("group", 1, kLargestGroup).value_or(1)) {}

  std::string name() const override { return "lightsout"; }
  std::string spec() const override {
    return fmt::format("lightsout:size={},walk={},scramble={}{}{}", size_.text(), walk_, scramble_,
                       plans_.in_spec(), group_ > 1 ? fmt::format(",group={}", group_) : "");
  }
  std::string spec_for(const Problem& problem) const override {
    return "lightsout:size=" + BoardSize{problem.rows, problem.cols}.text();
  }

  int move_count(const Problem& problem) const override { return problem.rows * problem.cols; }

  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    std::ranges::copy(state, child.begin());
    press(problem, child, move);
    return true;
  }

  bool is_goal(const Problem& /*problem*/, StateView state) const override {
    return std::ranges::all_of(state, [](std::uint8_t lights) { return lights == 0; });
  }

  std::optional<std::string> why_unsolvable(const Problem& problem) const override {
    if (is_solvable(problem)) return std::nullopt;
    return "no set of presses turns these lights off";
  }

  /// Presses commute, and two of one cell change nothing.
  Plan cancel_moves(const Problem& /*problem*/, Plan plan) const override {
    Plan odd;
    for (const Move cell : plan) {
      if (std::erase(odd, cell) == 0) odd.push_back(cell);
    }
    return odd;
  }

  /// The lights to turn off are those that differ from the goal's.
  std::optional<Relabelled> relabel(const Problem& problem, StateView goal) const override {
    Relabelled renamed{problem};
    std::ranges::transform(problem.start, goal, renamed.problem.start.begin(), std::bit_xor());
    return renamed;
  }

  std::optional<State> goal_state(const Problem& problem) const override {
    return State(problem.start.size());
  }

  std::optional<Permutations> permutations(const Problem& problem) const override {
    return flips_of(problem);
  }

  Layout layout(const Problem& problem) const override {
    if (group_ == 1) return {problem.rows, problem.cols, 2};
    return {1, (problem.rows * problem.cols + group_ - 1) / group_, 1 << group_};
  }

  std::vector<Cell> anchors() const override {
    return group_ == 1 ? std::vector<Cell>{1} : std::vector<Cell>{};
  }

  std::shared_ptr<const Domain> encoding_as(const Layout& input) const override {
    const int group = std::countr_zero(static_cast<unsigned>(input.categories));
    if (group == group_ || group < 1 || group > kLargestGroup) return nullptr;
    auto other = std::make_shared<LightsOut>(*this);
    other->group_ = group;
    return other;
  }

  /// A board that no model takes is solved by algebra. With learning off the search stays blind.
  std::shared_ptr<const Domain> with_moves_of(std::string_view spec) const override {
    if (spec != lights::kByAlgebra) return nullptr;
    auto other = std::make_shared<LightsOut>(*this);
    other->by_algebra_ = true;
    return other;
  }
  std::unique_ptr<Heuristic> plain_heuristic() const override {
    return by_algebra_ ? lights::solution_follower() : make_blind();
  }

  void encode(const Problem& /*problem*/, StateView state, std::span<Cell> cells) const override {
    // A group lies within two bytes, and the bits past the last light are 0.
    const unsigned group = group_;
    unsigned light = 0;
    for (Cell& cell : cells) {
      const std::size_t byte = light / 8;
      const unsigned both = state[byte] | (byte + 1 < state.size() ? state[byte + 1] << 8 : 0);
      cell = (both >> light % 8) & ((1U << group) - 1);
      light += group;
    }
  }

  void encode_goal(const Problem& /*problem*/, std::span<Cell> cells) const override {
    std::ranges::fill(cells, 0);
  }

  Demonstration demonstrate(Rng& rng) const override {
    if (plans_.are_random()) return press_at_random(walk_, rng);
    return plans_.demonstrate(dark_board(size_.rows, size_.cols), walk_, rng);
  }

  Problem generate(Rng& rng) const override {
    return scramble_ > 0 ? press_at_random(scramble_, rng).problem : press_half(rng);
  }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    const GridNotation notation{
        .single_digits = true, .zeros = ".", .ones = "#*xX", .size = stated_size_};
    const auto build = [](const Grid& grid) {
      Problem problem = dark_board(grid.rows, grid.cols);
      for (int cell = 0; cell < std::ssize(grid.cells); ++cell) {
        if (grid.cells[cell] > 1) fail("a light is 0 or 1, not {}", grid.cells[cell]);
        if (grid.cells[cell] == 1) toggle(problem.start, cell);
      }
      return problem;
    };
    read_grids(lines, notation, build, on_instance);
  }

  std::string format(const Problem& problem, StateView state) const override {
    return join_cells(problem, "", problem.rows == problem.cols ? "" : "|",
                      [&](int cell) { return is_lit(state, cell) ? "1" : "0"; });
  }

  std::string draw(const Problem& problem, StateView state) const override {
    return join_cells(problem, " ", "\n",
                      [&](int cell) { return is_lit(state, cell) ? "O" : "."; });
  }

  Plan parse_plan(const Problem& problem, std::string_view text) const override {
    Plan plan;
    for (const std::string_view word : split(text, " \t"))
      plan.push_back(parse_cell(problem, word));
    return plan;
  }

  std::string format_plan(const Problem& problem, const Plan& plan) const override {
    std::vector<std::string> presses;
    for (const Move cell : plan) {
      presses.push_back(fmt::format("{},{}", cell / problem.cols + 1, cell % problem.cols + 1));
    }
    return fmt::to_string(fmt::join(presses, " "));
  }

 private:
  Demonstration press_at_random(int presses, Rng& rng) const {
    const auto itself = [](Move move) { return move; };
    return reversed_walk(*this, dark_board(size_.rows, size_.cols), presses, itself, true, rng);
  }

  /// A uniformly random board.
  Problem press_half(Rng& rng) const {
    Problem board = dark_board(size_.rows, size_.cols);
    for (int cell = 0; cell < move_count(board); ++cell) {
      if (rng.chance(0.5)) press(board, board.start, cell);
    }
    return board;
  }

  std::optional<BoardSize> stated_size_;
  BoardSize size_;
  int walk_;
  int scramble_;  ///< Presses that make a test board; with 0 the board is uniformly random.
  PlansFromMoves plans_;
  int group_;  ///< Lights that the network reads as one cell.
  bool by_algebra_ = false;
};

}  // namespace

std::shared_ptr<const Domain> make_lights_out(Parameters& parameters) {
  return std::make_shared<LightsOut>(parameters);
}

}  // namespace crtr
