#include "puzzles/board.h"

#include <algorithm>

#include "core/fail.h"
#include "crtr/choice.h"
#include "text/strings.h"

namespace crtr {

std::string BoardSize::text() const {
  return rows == cols ? std::to_string(rows) : fmt::format("{}x{}", rows, cols);
}

std::optional<BoardSize> board_size(Parameters& parameters, int smallest) {
  const auto written = parameters.text("size");
  if (!written) return std::nullopt;
  const std::size_t cross = written->find('x');
  const auto rows = parse_number<int>(written->substr(0, cross));
  const auto cols =
      cross == std::string::npos ? rows : parse_number<int>(written->substr(cross + 1));
  if (!rows || !cols) fail("size must look like 7 or 5x8, not '{}'", *written);
  check_range("size", *rows, smallest, kLargestSide);
  check_range("size", *cols, smallest, kLargestSide);
  return BoardSize{*rows, *cols};
}

int parse_cell(const Problem& board, std::string_view text) {
  const auto numbers = split(text, ",");
  const int row = numbers.size() == 2 ? parse_number<int>(trim(numbers[0])).value_or(0) : 0;
  const int col = numbers.size() == 2 ? parse_number<int>(trim(numbers[1])).value_or(0) : 0;
  if (row < 1 || row > board.rows || col < 1 || col > board.cols)
    fail("'{}' is not row,column on a {}x{} board", text, board.rows, board.cols);
  return (row - 1) * board.cols + col - 1;
}

Plan FourWayDomain::parse_plan(const Problem& /*board*/, std::string_view text) const {
  Plan plan;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_one_of(text[i], " \t,")) continue;
    const std::size_t direction = std::string_view("udlrUDLR").find(text[i]);
    if (direction == std::string_view::npos) {
      fail("'{}' is not one of U, D, L and R", first_character(text.substr(i)));
    }
    plan.push_back(direction % kDirections);
  }
  return plan;
}

std::string FourWayDomain::format_plan(const Problem& /*board*/, const Plan& plan) const {
  std::string text;
  for (const Move move : plan) text += "UDLR"[move];
  return text;
}

std::string join_cells(const Problem& board, std::string_view between_cells,
                       std::string_view between_rows, const std::function<std::string(int)>& text) {
  std::string joined;
  for (int cell = 0; cell < board.rows * board.cols; ++cell) {
    if (cell > 0) joined += cell % board.cols == 0 ? between_rows : between_cells;
    joined += text(cell);
  }
  return joined;
}

bool plans_by(Parameters& parameters, std::string_view method) {
  return find_choice("plans", parameters.text("plans").value_or("random"),
                     name_list("random", method)) == 1;
}

Demonstration reversed_walk(const Domain& domain, Problem solved, int length, Move (*inverse)(Move),
                            bool may_undo, Rng& rng) {
  Demonstration walk{std::move(solved), {}};
  Problem& problem = walk.problem;
  const int moves = domain.move_count(problem);
  State next = problem.start;
  while (std::ssize(walk.plan) < length) {
    const auto move = static_cast<Move>(rng.below(moves));
    if (!may_undo && !walk.plan.empty() && move == walk.plan.back()) continue;
    if (!domain.apply(problem, problem.start, move, next)) continue;
    problem.start.swap(next);
    walk.plan.push_back(inverse(move));
  }
  std::ranges::reverse(walk.plan);
  return walk;
}

}  // namespace crtr
