#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "puzzles/board.h"
#include "puzzles/grid/notation.h"
#include "text/strings.h"

namespace crtr {
namespace {

constexpr Move kDown = 1;
constexpr Move kRight = 3;

int last_cell(const Problem& board) { return board.rows * board.cols - 1; }

/// Breadth-first search.
std::optional<Plan> shortest_plan(const Problem& board) {
  // Kept by place in the queue, and written whether or not the cell is new, since on random digits
  // no branch could be foreseen.
  struct Arrival {
    std::uint16_t row, col, from;
    Move direction;
  };
  const int start = cell_at(board.start, 0);
  const int rows = board.rows;
  const int cols = board.cols;
  const int outside = rows * cols;
  std::vector<std::uint32_t> seen(outside + 1);
  seen[start] = seen[outside] = 1;
  std::vector<Arrival> queue(outside + 1);
  queue[0] = {static_cast<std::uint16_t>(start / cols), static_cast<std::uint16_t>(start % cols), 0,
              0};
  std::size_t queued = 1;
  for (std::uint16_t next = 0; next < queued && seen[outside - 1] == 0; ++next) {
    const int row = queue[next].row;
    const int col = queue[next].col;
    const int jump = board.context[row * cols + col];
#pragma GCC unroll 4
    for (Move direction = 0; direction < kDirections; ++direction) {
      const auto down = static_cast<std::uint16_t>(row + jump * kRowStep[direction]);
      const auto across = static_cast<std::uint16_t>(col + jump * kColStep[direction]);
      const int beyond =
          -static_cast<int>(kRowStep[direction] != 0 ? down >= rows : across >= cols);
      queue[queued] = {down, across, next, direction};
      queued += 1 - std::exchange(seen[(beyond & outside) | (~beyond & (down * cols + across))], 1);
    }
  }
  if (seen[outside - 1] == 0) return std::nullopt;
  std::size_t place = queued - 1;
  while (queue[place].row * cols + queue[place].col != last_cell(board)) --place;
  Plan plan;
  for (; place != 0; place = queue[place].from) plan.push_back(queue[place].direction);
  std::ranges::reverse(plan);
  return plan;
}

/// A state is the player's cell, and the context is the digit on each cell.
class DigitJumper final : public FourWayDomain {
 public:
  explicit DigitJumper(Parameters& parameters)
      : stated_size_(board_size(parameters, 2)),
        size_(stated_size_.value_or(BoardSize{20, 20})),
        jump_(parameters.number("jump", 1, 9).value_or(6)),
        shortest_(plans_by(parameters, "shortest")) {}

  std::string name() const override { return "digitjumper"; }
  std::string spec() const override {
    return fmt::format("digitjumper:size={},jump={}{}", size_.text(), jump_,
                       shortest_ ? ",plans=shortest" : "");
  }
  std::string spec_for(const Problem& problem) const override {
    return fmt::format("digitjumper:size={},jump={}", BoardSize{problem.rows, problem.cols}.text(),
                       std::max<int>(jump_, std::ranges::max(problem.context)));
  }

  int move_count(const Problem& /*problem*/) const override { return kDirections; }

  bool apply(const Problem& problem, StateView state, Move move,
             std::span<std::uint8_t> child) const override {
    const int cell = cell_at(state, 0);
    const int next = step_from(problem, cell, move, problem.context[cell]);
    if (next < 0) return false;
    set_cell_at(child, 0, next);
    return true;
  }

  bool is_goal(const Problem& problem, StateView state) const override {
    return cell_at(state, 0) == last_cell(problem);
  }

  std::optional<std::string> why_unsolvable(const Problem& problem) const override {
    if (shortest_plan(problem)) return std::nullopt;
    return "no sequence of jumps reaches the bottom right cell";
  }

  Layout layout(const Problem& problem) const override {
    auto longest = static_cast<std::uint8_t>(jump_);
    for (const std::uint8_t digit : problem.context) longest = std::max(longest, digit);
    return {problem.rows, problem.cols, 2 * longest};
  }

  void encode(const Problem& problem, StateView state, std::span<Cell> cells) const override {
    encode_player(problem, cell_at(state, 0), cells);
  }

  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    encode_player(problem, last_cell(problem), cells);
  }

  std::vector<Cell> anchors() const override {
    std::vector<Cell> with_player(jump_);
    for (int digit = 0; digit < jump_; ++digit) with_player[digit] = 2 * digit + 1;
    return with_player;
  }

  /// Random digits, overwritten along a random path of jumps down and to the right.
  Demonstration demonstrate(Rng& rng) const override {
    Demonstration path{{size_.rows, size_.cols, {}, State(2)}, {}};
    Problem& board = path.problem;
    board.context.resize(last_cell(board) + 1);
    for (std::uint8_t& digit : board.context) digit = rng.between(1, jump_);
    for (int cell = 0; cell != last_cell(board);) {
      const int rows_left = board.rows - 1 - cell / board.cols;
      const int cols_left = board.cols - 1 - cell % board.cols;
      const bool down = cols_left == 0 || (rows_left > 0 && rng.chance(0.5));
      board.context[cell] = rng.between(1, std::min(jump_, down ? rows_left : cols_left));
      path.plan.push_back(down ? kDown : kRight);
      cell = step_from(board, cell, path.plan.back(), board.context[cell]);
    }
    if (shortest_) path.plan = shortest_plan(board).value_or(path.plan);
    return path;
  }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    const auto build = [](const Grid& grid) {
      Problem problem{grid.rows, grid.cols, {grid.cells.begin(), grid.cells.end()}, State(2)};
      // No jump starts from the goal, so boards often leave a 0 there.
      problem.context.back() = std::max<std::uint8_t>(problem.context.back(), 1);
      if (std::ranges::count(problem.context, 0) > 0) fail("only the goal cell may hold a 0");
      return problem;
    };
    read_grids(lines, {.single_digits = true, .size = stated_size_}, build, on_instance);
  }

  /// A board's text does not show the player, so a goal is a cell.
  State parse_goal(const Problem& problem, std::string_view text) const override {
    State goal(2);
    set_cell_at(goal, 0, within("the goal", [&] { return parse_cell(problem, trim(text)); }));
    return goal;
  }

  std::string format(const Problem& problem, StateView /*state*/) const override {
    return join_cells(problem, "", problem.rows == problem.cols ? "" : "|",
                      [&](int cell) { return std::to_string(problem.context[cell]); });
  }

  std::string draw(const Problem& problem, StateView state) const override {
    return join_cells(problem, "", "\n", [&](int cell) {
      const int digit = problem.context[cell];
      return cell == cell_at(state, 0) ? fmt::format("[{}]", digit) : fmt::format(" {} ", digit);
    });
  }

 private:
  static void encode_player(const Problem& problem, int player, std::span<Cell> cells) {
    std::ranges::transform(problem.context, cells.begin(), [](int digit) { return 2 * digit - 2; });
    ++cells[player];
  }

  std::optional<BoardSize> stated_size_;
  BoardSize size_;
  int jump_;
  bool shortest_;  ///< Demonstrate a shortest way, not the one that made the board.
};

}  // namespace

std::shared_ptr<const Domain> make_digit_jumper(Parameters& parameters) {
  return std::make_shared<DigitJumper>(parameters);
}

}  // namespace crtr
