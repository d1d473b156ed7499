#include "puzzles/grid/shapes.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "core/fail.h"

namespace crtr::grid {

int square_side(std::size_t cells) {
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(cells)));
  return side * side == cells ? static_cast<int>(side) : 0;
}

void drop_comments(std::vector<Row>& block) {
  constexpr int kWiderThanANumber = 5;
  const auto sure = std::ranges::find(block, false, &Row::may_be_comment);
  if (sure == block.end()) {
    const bool alone = block.size() == 1;
    std::erase_if(block, [&](const Row& row) {
      return row.has_digits || row.width() < 2 || (alone && square_side(row.width()) < 3);
    });
    return;
  }
  // Erasing moves the rows, so these are read first.
  const auto [line, width, has_digits] = std::tuple(sure->line, sure->width(), sure->has_digits);
  std::erase_if(block, [&](const Row& row) {
    if (!row.may_be_comment) return false;
    const bool is_ruler = row.is_all_hashes && has_digits;
    const bool is_number = row.has_digits && row.line < line && row.width() < kWiderThanANumber;
    return is_ruler || is_number || (row.width() != width && (row.has_digits || row.is_all_hashes));
  });
}

bool Shapes::is_grid(const std::vector<Row>& block) const {
  if (block.size() < 2) return false;
  std::set<int> tiles;
  const auto is_new = [&](int tile) { return tiles.insert(tile).second; };
  if (!notation.single_digits &&
      std::ranges::all_of(block, [&](auto& row) { return std::ranges::all_of(row.cells, is_new); }))
    return true;
  const auto whole = std::ranges::count_if(block, [&](auto& row) { return is_whole_board(row); });
  return 2 * whole < std::ssize(block);
}

bool Shapes::has_rows(const Row& row) const {
  if (row.parts.empty()) return false;
  if (std::ranges::max(row.parts) > 1)
    return row.width() > notation.largest_side || row.parts.back() > 1;
  return notation.size && notation.size->cols == 1;
}

bool Shapes::is_whole_board(const Row& row) const {
  if (has_rows(row) || row.width() > notation.largest_side) return true;
  if (size) {
    if (row.width() == size->rows * size->cols) return true;
    if (row.width() == size->cols) return false;
  }
  return square_side(row.width()) >= 3;
}

std::optional<int> Shapes::take_instance_number(Row& row) const {
  const int rest = row.width() - 1;
  std::vector<int>& parts = row.parts;
  bool numbered = square_side(rest) >= 3 || (size && size->rows * size->cols == rest);
  if (parts.size() > 1 && parts.back() > 1)
    numbered = parts[0] == 1 || parts[0] == parts.back() + 1;
  else if (size && size->rows * size->cols == row.width())
    numbered = false;
  if (!numbered) return std::nullopt;
  const int number = row.cells.front();
  row.cells.erase(row.cells.begin());
  if (!parts.empty() && --parts[0] == 0) parts.erase(parts.begin());
  if (parts.size() == 1) parts.clear();
  return number;
}

int Shapes::rows_in(const Row& row) const {
  const int count = row.width();
  if (has_rows(row)) {
    if (std::ranges::count(row.parts, row.parts[0]) != std::ssize(row.parts))
      fail("the rows on this line have from {} to {} cells", std::ranges::min(row.parts),
           std::ranges::max(row.parts));
    return static_cast<int>(row.parts.size());
  }
  if (size && size->rows * size->cols == count) return size->rows;
  if (row.words > 0) return row.words;
  if (square_side(count) > 0) return square_side(count);
  if (count > notation.largest_side * notation.largest_side)
    fail("{0} cells are over the limit of {1}x{1}", count, notation.largest_side);
  if (std::ssize(row.parts) == count && notation.single_digits) return count;
  fail("{} cells make no square board; put | between the rows of an oblong one", count);
}

}  // namespace crtr::grid
