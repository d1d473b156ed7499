#include "puzzles/grid/notation.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/fail.h"
#include "puzzles/grid/shapes.h"
#include "text/strings.h"

namespace crtr {
namespace grid {
namespace {

class Reader {
 public:
  Reader(Lines& lines, const GridNotation& notation,
         const std::function<Problem(const Grid&)>& build, const OnInstance& on_instance)
      : lines_(lines), notation_(notation), build_(build), on_instance_(on_instance) {}

  void read() {
    while (const auto line = lines_.take()) {
      take_line(*line);
      if (!block_.empty() && shapes().is_whole_board(block_.back()) && lines_.pauses() &&
          !shapes().is_grid(block_))
        add_lines();
    }
    end_block();
    if (heading_) add_invalid(heading_->line, "no board follows this size");
  }

 private:
  /// What the lines since the last blank one are, once they are too many or too long for a board.
  enum class Overlong : std::uint8_t { no, list, grid };

  void take_line(std::string_view whole) {
    const std::string_view line = without_comment(whole, notation_);
    const bool trails_board = std::exchange(trails_board_, false);
    if (is_break(whole)) {
      // A title that hangs under one board, apart from the next, is not the next one's.
      if (trails_board) title_.clear();
      end_block();
    } else if (is_frame(line)) {
      return;
    } else if (is_title(line, block_.empty() ? width_below() : block_.back().width(), notation_)) {
      trails_board_ = trails_board || !block_.empty();
      end_block();
      title_ = trim(line, " \t,;\"");
    } else if (Row row = read_row(line, notation_); !row.cells.empty()) {
      row.line = lines_.taken() - 1;
      take_row(std::move(row));
    }
  }

  /// Of a row of a grid on the next line.
  int width_below() {
    if (lines_.pauses() || lines_.peek() == nullptr || lines_.peek()->size() > 4 * kLargestSide)
      return 0;
    const Row row = read_row(without_comment(*lines_.peek(), notation_), notation_);
    return row.error.empty() ? row.width() : 0;
  }

  void take_row(Row row) {
    constexpr std::size_t kMostHeldRows = 256;
    if (overlong_ == Overlong::list && !row.may_be_comment) add_line(row);
    if (overlong_ != Overlong::no) return;
    // Boards may follow each other with only a size between them.
    if (row.as_size && heading_ && std::ssize(block_) == heading_->as_size->rows &&
        block_[0].width() == heading_->as_size->cols)
      end_block();
    if (block_.size() == 1 && is_heading(block_[0], row)) take_heading();
    const bool too_wide = row.width() > 2 * kLargestSide * kLargestSide;
    block_.push_back(std::move(row));
    if (block_.size() < kMostHeldRows && !too_wide) return;
    drop_comments(block_);
    overlong_ = shapes().is_grid(block_) ? Overlong::grid : Overlong::list;
    if (overlong_ == Overlong::list) return add_lines();
    add_invalid(block_[0].line,
                fmt::format("the board is over the limit of {0}x{0}", notation_.largest_side));
    block_.clear();
  }

  /// Whether `first` is a size or a number above a board, and not the first row of one.
  bool is_heading(const Row& first, const Row& second) const {
    if (!first.as_size || heading_) return false;
    if (notation_.single_digits) {
      // A short row of a grid, such as "10", is no size.
      const bool fits = first.as_size->cols == second.width() || shapes().is_whole_board(second);
      return (first.width() != second.width() || !first.error.empty()) &&
             (fits || first.width() + 1 < second.width());
    }
    // Tiles could be the sides only if they came again below.
    const bool repeats = first.width() == 2 && first.cells[0] == first.cells[1];
    return first.width() != second.width() || repeats || !first.error.empty() ||
           (first.as_size->cols == 2 && repeats_below(first, second));
  }

  bool repeats_below(const Row& first, const Row& second) const {
    std::vector<int> tiles = second.cells;
    for (int ahead = 0; ahead + 1 < first.as_size->rows && lines_.peek(ahead) != nullptr; ++ahead) {
      const Row row = read_row(without_comment(*lines_.peek(ahead), notation_), notation_);
      if (row.width() != 2) break;
      tiles.insert(tiles.end(), row.cells.begin(), row.cells.end());
    }
    return std::ranges::count(tiles, 2) > 0;
  }

  void take_heading() {
    heading_ = std::move(block_[0]);
    block_.clear();
  }

  Shapes shapes() const {
    return {notation_,
            heading_ && heading_->as_size->rows > 1 ? heading_->as_size : notation_.size};
  }

  void end_block() {
    overlong_ = Overlong::no;
    drop_comments(block_);
    if (block_.empty()) return;
    const Row& first = block_[0];
    const int width = first.width();
    if (block_.size() == 1 && first.as_size && first.as_size->rows > 1 && !heading_ &&
        (width < 3 || !first.error.empty())) {
      take_heading();
    } else if (shapes().is_grid(block_)) {
      add_grid();
    } else if (std::ssize(block_) == width && width > 1 && !shapes().has_rows(first) &&
               !shapes().size && width <= notation_.largest_side) {
      add_invalid(first.line, fmt::format("{0} lines of {0} cells are one board or {0}; add "
                                          "size={0} or size={1} to the domain",
                                          width, square_side(width)));
    } else {
      add_lines();
    }
    block_.clear();
  }

  void add_lines() {
    drop_comments(block_);
    if (block_.size() > 1) title_.clear();
    for (Row& row : std::exchange(block_, {})) add_line(row);
  }

  void add_grid() {
    Grid grid{static_cast<int>(block_.size()), block_[0].width(), {}};
    if (!block_[0].label.empty()) title_ = block_[0].label;
    for (const Row& row : block_) {
      if (!row.error.empty()) return add_invalid(row.line, row.error);
      if (row.width() != grid.cols) {
        return add_invalid(row.line, fmt::format("this row has {} cells and the first has {}",
                                                 row.width(), grid.cols));
      }
      grid.cells.insert(grid.cells.end(), row.cells.begin(), row.cells.end());
    }
    add(block_[0].line, grid);
  }

  void add_line(Row& row) {
    if (!row.label.empty()) title_ = row.label;
    if (!row.error.empty()) return add_invalid(row.line, row.error);
    if (const auto number =
            notation_.single_digits ? std::nullopt : shapes().take_instance_number(row))
      title_ = std::to_string(*number);
    int rows = 0;
    try {
      rows = shapes().rows_in(row);
    } catch (const Error& error) {
      return add_invalid(row.line, error.what());
    }
    add(row.line, {rows, row.width() / rows, std::move(row.cells)});
  }

  /// A lone number that is neither side of the board below it is that board's name.
  void check_heading(const Grid& grid) {
    if (!heading_) return;
    const auto [rows, cols] = *heading_->as_size;
    if (rows == grid.rows && cols == grid.cols) return;
    if (rows != cols || (cols == grid.cols && std::abs(rows - grid.rows) <= 2))
      fail("the board is {}x{}, and the line above it says {}x{}", grid.rows, grid.cols, rows,
           cols);
    if (title_.empty()) title_ = std::to_string(rows);
  }

  void add(std::size_t line, const Grid& grid) {
    Problem problem;
    try {
      if (notation_.single_digits && std::max(grid.rows, grid.cols) > notation_.largest_side) {
        fail("the board is {0}x{1}; the limit is {2}x{2}", grid.rows, grid.cols,
             notation_.largest_side);
      }
      check_heading(grid);
      problem = build_(grid);
    } catch (const Error& error) {
      return add_invalid(line, error.what());
    }
    on_instance_({next_name(), std::move(problem), ""});
  }

  void add_invalid(std::size_t line, std::string_view cause) {
    on_instance_({next_name(), {}, lines_.at(line, cause)});
  }

  std::string next_name() {
    ++count_;
    heading_.reset();
    return title_.empty() ? std::to_string(count_) : std::exchange(title_, "");
  }

  Lines& lines_;
  const GridNotation& notation_;
  const std::function<Problem(const Grid&)>& build_;
  const OnInstance& on_instance_;
  std::vector<Row> block_;
  std::optional<Row> heading_;  ///< A size or a number, above the next board.
  Overlong overlong_ = Overlong::no;
  std::string title_;
  bool trails_board_ = false;  ///< The last line was a title, directly under a board.
  std::size_t count_ = 0;
};

}  // namespace
}  // namespace grid

void read_grids(Lines& lines, const GridNotation& notation,
                const std::function<Problem(const Grid&)>& build, const OnInstance& on_instance) {
  grid::Reader(lines, notation, build, on_instance).read();
}

}  // namespace crtr
