#include "domains/grid_notation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fail.h"
#include "text/strings.h"

namespace crtr {
namespace {

constexpr std::string_view kSeparators = " \t,;[](){}|/\"':";

struct Row {
  std::size_t line = 0;
  std::vector<int> cells;
  std::string error;
  int groups = 0;  ///< Rows within the line, where brackets or bars mark them.
};

int square_side(std::size_t cells) {
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(cells)));
  return side * side == cells ? static_cast<int>(side) : 0;
}

/// Words with at most a few numbers among them. A board with a typing error is not a title.
bool is_title(std::string_view line) {
  const auto wordy = [](char c) { return (is_letter(c) && c != 'x') || !is_ascii(c); };
  const auto letters = std::ranges::count_if(line, wordy);
  const auto tokens = split(line, kSeparators);
  const auto numbers = std::ranges::count_if(
      tokens, [](auto token) { return parse_number<int>(token).has_value(); });
  return letters >= 3 && 2 * letters >= std::ranges::count_if(line, is_digit) &&
         2 * numbers <= std::ssize(tokens);
}

/// The cells of a row of whole numbers written as real ones, as NumPy does: "1." or "1.0e+00".
std::vector<int> read_reals(const std::vector<std::string_view>& tokens) {
  std::vector<int> cells;
  for (const std::string_view token : tokens) {
    const double value = parse_number<double>(token).value_or(-1);
    const bool real = is_digit(token[0]) && token.find_first_of(".eE") != std::string_view::npos;
    if (!real || value < 0 || value > 1e6 || value != std::floor(value)) return {};
    cells.push_back(static_cast<int>(value));
  }
  return cells;
}

Row read_row(std::string_view line, std::size_t number, const GridNotation& notation) {
  Row row{.line = number};
  const auto tokens = split(line, kSeparators);
  if (tokens.size() > 1) row.cells = read_reals(tokens);
  if (!row.cells.empty()) return row;
  const bool by_character = notation.single_digits || tokens.size() == 1;
  for (std::string_view token : tokens) {
    while (!token.empty()) {
      const std::string_view cell = by_character ? first_character(token) : token;
      token.remove_prefix(cell.size());
      const bool zero = cell.size() == 1 && is_one_of(cell[0], notation.zeros);
      const auto value = zero ? 0 : parse_number<int>(cell);
      if ((!value || *value < 0) && row.error.empty()) {
        row.error = fmt::format("'{}' is not a cell", cell);
      }
      row.cells.push_back(value.value_or(0));
    }
  }
  const auto groups = split(line, "]|/");
  const auto cells_in = [](std::string_view group) {
    return std::ranges::count_if(group, is_digit);
  };
  const auto holds_first_row = [&](std::string_view group) {
    return cells_in(group) == cells_in(groups[0]);
  };
  if (notation.single_digits && !groups.empty()) {
    const auto count = std::ranges::count_if(groups, holds_first_row);
    if (count > 1 && count * cells_in(groups[0]) == std::ssize(row.cells)) row.groups = count;
  }
  return row;
}

class GridReader {
 public:
  GridReader(Lines& lines, const GridNotation& notation,
             const std::function<Problem(const Grid&)>& build, const OnInstance& on_instance)
      : lines_(lines), notation_(notation), build_(build), on_instance_(on_instance) {}

  void read() {
    while (const auto whole = lines_.take()) {
      std::string_view line = *whole;
      const bool blank = trim(line, " \t,;\"").empty() || line.starts_with("```");
      line = trim(line).starts_with('#')
                 ? ""
                 : trim(line.substr(0, std::min(line.find(" # "), line.find("//"))));
      if (blank || is_title(line)) {
        end_block();
        if (!blank) title_ = trim(line, " \t,;\"");
      } else if (Row row = read_row(line, lines_.taken() - 1, notation_); !row.cells.empty()) {
        take_row(std::move(row));
      }
    }
    end_block();
  }

 private:
  /// What the lines since the last blank one are, once they are too many or too long for a board.
  enum class Overlong : std::uint8_t { no, list, grid };

  void take_row(Row row) {
    constexpr std::size_t kMostHeldRows = 256;
    if (overlong_ == Overlong::list) add_line(row);
    if (overlong_ != Overlong::no) return;
    const bool too_wide = std::ssize(row.cells) > 2 * kLargestSide * kLargestSide;
    block_.push_back(std::move(row));
    if (block_.size() < kMostHeldRows && !too_wide) return;
    overlong_ = is_grid() ? Overlong::grid : Overlong::list;
    if (overlong_ == Overlong::list) {
      add_lines();
    } else {
      add_invalid(block_[0].line,
                  fmt::format("the board is over the limit of {0}x{0}", notation_.largest_side));
    }
    block_.clear();
  }

  bool is_grid() const {
    const auto whole =
        std::ranges::count_if(block_, [&](auto& row) { return is_whole_board(row); });
    return block_.size() > 1 && 2 * whole < std::ssize(block_);
  }

  bool is_whole_board(const Row& row) const {
    const std::size_t count = row.cells.size();
    if (row.groups > 0 || std::cmp_greater(count, notation_.largest_side)) return true;
    if (notation_.size) {
      if (std::cmp_equal(count, notation_.size->rows * notation_.size->cols)) return true;
      if (std::cmp_equal(count, notation_.size->cols)) return false;
    }
    return square_side(count) >= 3;
  }

  void end_block() {
    overlong_ = Overlong::no;
    if (block_.empty()) return;
    const std::size_t width = block_[0].cells.size();
    if (is_grid()) {
      add_grid();
    } else if (block_.size() > 1 && block_.size() == width && block_[0].groups == 0 &&
               !notation_.size && std::cmp_less_equal(width, notation_.largest_side)) {
      add_invalid(block_[0].line,
                  fmt::format("{0} lines of {0} cells are one board or {0}; add size={0} or "
                              "size={1} to the domain",
                              width, square_side(width)));
    } else {
      add_lines();
    }
    block_.clear();
  }

  void add_lines() {
    if (block_.size() > 1) title_.clear();
    for (Row& row : block_) add_line(row);
  }

  void add_grid() {
    Grid grid{static_cast<int>(block_.size()), static_cast<int>(block_[0].cells.size()), {}};
    for (const Row& row : block_) {
      if (!row.error.empty()) return add_invalid(row.line, row.error);
      if (std::ssize(row.cells) != grid.cols) {
        return add_invalid(row.line, fmt::format("this row has {} cells and the first has {}",
                                                 row.cells.size(), grid.cols));
      }
      grid.cells.insert(grid.cells.end(), row.cells.begin(), row.cells.end());
    }
    add(block_[0].line, grid);
  }

  void add_line(Row& row) {
    if (!row.error.empty()) return add_invalid(row.line, row.error);
    if (notation_.numbered_lines && square_side(row.cells.size() - 1) >= 3) {
      title_ = std::to_string(row.cells.front());
      row.cells.erase(row.cells.begin());
    }
    const int count = static_cast<int>(row.cells.size());
    int rows = row.groups > 0 ? row.groups : square_side(count);
    if (row.groups == 0 && notation_.size && notation_.size->rows * notation_.size->cols == count) {
      rows = notation_.size->rows;
    }
    if (rows == 0 && count > notation_.largest_side * notation_.largest_side) {
      return add_invalid(row.line, fmt::format("{0} cells are over the limit of {1}x{1}", count,
                                               notation_.largest_side));
    }
    if (rows == 0)
      return add_invalid(row.line, fmt::format("{} cells make no square board", count));
    add(row.line, {rows, count / rows, std::move(row.cells)});
  }

  void add(std::size_t line, const Grid& grid) {
    Problem problem;
    try {
      if (std::max(grid.rows, grid.cols) > notation_.largest_side) {
        fail("the board is {0}x{1}; the limit is {2}x{2}", grid.rows, grid.cols,
             notation_.largest_side);
      }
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
    return title_.empty() ? std::to_string(count_) : std::exchange(title_, "");
  }

  Lines& lines_;
  const GridNotation& notation_;
  const std::function<Problem(const Grid&)>& build_;
  const OnInstance& on_instance_;
  std::vector<Row> block_;
  Overlong overlong_ = Overlong::no;
  std::string title_;
  std::size_t count_ = 0;
};

}  // namespace

void read_grids(Lines& lines, const GridNotation& notation,
                const std::function<Problem(const Grid&)>& build, const OnInstance& on_instance) {
  GridReader(lines, notation, build, on_instance).read();
}

}  // namespace crtr
