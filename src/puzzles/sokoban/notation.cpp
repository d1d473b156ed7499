#include "puzzles/sokoban/notation.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/fail.h"
#include "core/limits.h"
#include "puzzles/sokoban/level.h"
#include "text/strings.h"

namespace crtr::sokoban {
namespace {

constexpr std::size_t kLongestExpansion = 1 << 20;
/// Indents and tabs make a row longer than its level is wide.
constexpr std::size_t kLongestRow = 1024;

/// A fault in a board, at a line of the file.
using BoardError = ErrorAtLine;

std::vector<Row> expand_rows(const std::vector<Row>& written, std::size_t tab_width) {
  std::vector<Row> rows;
  for (const auto& [line, symbols] : written) {
    try {
      const std::string expanded = expand_run_lengths(symbols);
      for (const std::string_view part : split(expanded, "|")) {
        std::string& row = rows.emplace_back(line, "").symbols;
        for (const char symbol : part.substr(0, part.find_last_not_of(" \t") + 1)) {
          row.append(symbol == '\t' ? tab_width - row.size() % tab_width : 1,
                     symbol == '\t' ? ' ' : symbol);
          if (row.size() > kLongestRow) fail("the level is wider than the limit of 64x64");
        }
        if (rows.size() > kMostRows) fail("the level is taller than the limit of 64x64");
      }
    } catch (const Error& error) {
      throw BoardError(line, error.what());
    }
  }
  if (rows.empty()) throw BoardError(written[0].line, "the level is empty");
  return rows;
}

Code code_of(const Row& row, std::size_t col) {
  if (col >= row.symbols.size() || is_one_of(row.symbols[col], "-_")) return kFloor;
  std::size_t code = kSymbols.find(row.symbols[col]);
  if (code == std::string_view::npos) code = std::string_view("###BbpP").find(row.symbols[col]);
  if (code == std::string_view::npos) {
    throw BoardError(row.line, fmt::format("'{}' is not a Sokoban symbol",
                                           first_character(row.symbols.substr(col))));
  }
  return static_cast<Code>(code);
}

/// The codes of the columns that hold walls, so that indenting a level changes nothing.
Problem read_codes(const std::vector<Row>& rows) {
  std::size_t left = std::string::npos;
  std::size_t right = 0;
  for (const Row& row : rows) {
    left = std::min(left, row.symbols.find_first_not_of(" -_"));
    right = std::max(right, row.symbols.find_last_not_of(" -_") + 1);
  }
  if (left >= right) throw BoardError(rows[0].line, "the level is empty");
  if (std::max(right - left, rows.size()) > kLargestSide) {
    throw BoardError(rows[0].line, fmt::format("the level is {}x{}; the limit is 64x64",
                                               rows.size(), right - left));
  }
  Problem level{static_cast<int>(rows.size()), static_cast<int>(right - left), {}, {}};
  for (const Row& row : rows) {
    for (std::size_t col = left; col < right; ++col) level.context.push_back(code_of(row, col));
  }
  return level;
}

/// The cells other than walls that `first` is joined to.
std::vector<int> region_of(const Problem& level, int first, std::vector<bool>& seen) {
  std::vector<int> region;
  const auto add = [&](int cell) {
    if (cell < 0 || seen[cell] || level.context[cell] == kWall) return;
    seen[cell] = true;
    region.push_back(cell);
  };
  add(first);
  for (std::size_t next = 0; next < region.size(); ++next) {
    for (int way = 0; way < kDirections; ++way) add(step_from(level, region[next], way));
  }
  return region;
}

bool is_on_edge(const Problem& level, int cell) {
  const int row = cell / level.cols;
  const int col = cell % level.cols;
  return row == 0 || row == level.rows - 1 || col == 0 || col == level.cols - 1;
}

/// Whether the player stands between two walls, with only floor from there to the edge.
bool is_in_doorway(const Problem& level, int player) {
  const auto holds = [&](int cell, Code code) { return cell >= 0 && level.context[cell] == code; };
  for (int way = 0; way < kDirections; ++way) {
    int cell = step_from(level, player, way);
    const bool at_edge = cell < 0;
    while (holds(cell, kFloor)) cell = step_from(level, cell, way);
    const bool between_walls = holds(step_from(level, player, way ^ 2), kWall) &&
                               holds(step_from(level, player, way ^ 3), kWall);
    if (at_edge || (cell < 0 && between_walls)) return true;
  }
  return false;
}

/// Turns everything outside the walls into wall. If the player is there and not in a doorway,
/// returns the edge cell that leads to them.
std::optional<int> fill_outside(Problem& level) {
  std::vector<bool> seen(level.context.size());
  for (int edge = 0; edge < std::ssize(level.context); ++edge) {
    if (!is_on_edge(level, edge)) continue;
    const std::vector<int> region = region_of(level, edge, seen);
    const auto player =
        std::ranges::find_if(region, [&](int cell) { return level.context[cell] >= kPlayer; });
    if (player != region.end() && !is_in_doorway(level, *player)) return edge;
    if (player != region.end()) continue;
    for (const int cell : region) level.context[cell] = kWall;
  }
  return std::nullopt;
}

/// With a row or column of wall on each side where a doorway reaches the edge.
Problem walled_in(const Problem& level) {
  std::array<int, kDirections> added{};
  for (int cell = 0; cell < std::ssize(level.context); ++cell) {
    for (int way = 0; way < kDirections && level.context[cell] != kWall; ++way)
      added[way] |= step_from(level, cell, way) < 0 ? 1 : 0;
  }
  const auto [above, below, left, right] = added;
  Problem walled{level.rows + above + below, level.cols + left + right, {}, {}};
  walled.context.resize(static_cast<std::size_t>(walled.rows) * walled.cols, kWall);
  for (int row = 0; row < level.rows; ++row) {
    std::copy_n(&level.context[row * level.cols], level.cols,
                &walled.context[(row + above) * walled.cols + left]);
  }
  return walled;
}

Problem build_level(const std::vector<Row>& rows) {
  Problem level = read_codes(rows);
  const auto line_of = [&](int cell) { return rows[cell / level.cols].line; };
  if (const auto gap = fill_outside(level)) {
    throw BoardError(line_of(*gap), "the wall is open: the player can leave the level");
  }
  const auto is_player = [](std::uint8_t code) { return code >= kPlayer; };
  if (std::ranges::count_if(level.context, is_player) > 1) {
    const auto last = std::find_if(level.context.rbegin(), level.context.rend(), is_player);
    throw BoardError(line_of(static_cast<int>(level.context.rend() - last) - 1),
                     "the level has two players");
  }
  level = walled_in(level);
  if (std::max(level.rows, level.cols) > kLargestSide)
    throw BoardError(rows[0].line, "with a wall across its doorway, the level is over 64x64");
  int player = -1;
  std::vector<int> boxes;
  for (int cell = 0; cell < std::ssize(level.context); ++cell) {
    std::uint8_t& code = level.context[cell];
    if (code == kBox || code == kBoxOnTarget) boxes.push_back(cell);
    if (is_player(code)) player = cell;
    if (code > kTarget) code = code == kBox || code == kPlayer ? kFloor : kTarget;
  }
  if (player < 0) throw BoardError(rows[0].line, "the level has no player");
  if (const std::size_t targets = targets_of(level).size(); targets != boxes.size()) {
    throw BoardError(rows[0].line, fmt::format("the level has unequal numbers of boxes ({}) and "
                                               "targets ({})",
                                               boxes.size(), targets));
  }
  level.start = make_state(player, std::move(boxes));
  return level;
}

/// A tab is 8 columns or 4. The level is taken only if that leaves a single reading.
Problem read_level(const std::vector<Row>& written) {
  const auto tabbed = std::ranges::find_if(
      written, [](const Row& row) { return row.symbols.find('\t') != std::string::npos; });
  std::optional<Problem> narrow;
  try {
    if (tabbed != written.end()) narrow = build_level(expand_rows(written, 4));
  } catch (const BoardError&) {
    narrow.reset();
  }
  Problem wide;
  try {
    wide = build_level(expand_rows(written, 8));
  } catch (const BoardError&) {
    if (narrow) return *narrow;
    throw;
  }
  if (narrow && *narrow != wide) {
    throw BoardError(tabbed->line, "the level depends on the width of a tab; use spaces");
  }
  return wide;
}

}  // namespace

Instance level_from(const std::vector<Row>& rows, const Lines& source) {
  try {
    return {.problem = read_level(rows)};
  } catch (const BoardError& error) {
    return {.error = source.at(error.line, error.what())};
  }
}

std::string expand_run_lengths(std::string_view text) {
  struct Group {
    std::size_t times;
    std::string text;
  };
  std::vector<Group> groups{{1, ""}};
  std::optional<std::size_t> count;
  std::size_t copied = 0;  // A group that is repeated 0 times takes work, and no room.
  const auto append = [&](std::string_view part, std::size_t times) {
    copied += part.size() * times;
    if (groups.back().text.size() + part.size() * times > kLongestExpansion ||
        copied > 8 * kLongestExpansion) {
      fail("run lengths expand to more than {} symbols", kLongestExpansion);
    }
    for (std::size_t i = 0; i < times && !part.empty(); ++i) groups.back().text += part;
  };
  for (const char symbol : text) {
    if (is_digit(symbol)) {
      count = std::min(10 * count.value_or(0) + (symbol - '0'), kLongestExpansion + 1);
      continue;
    }
    if (symbol == '(') {
      if (groups.size() > limits::kNesting) fail("brackets nest deeper than {}", limits::kNesting);
      groups.push_back({count.value_or(1), ""});
    } else if (symbol == ')') {
      if (groups.size() == 1 || count) fail("')' closes nothing");
      const Group group = std::move(groups.back());
      groups.pop_back();
      append(group.text, group.times);
    } else {
      append({&symbol, 1}, count.value_or(1));
    }
    count.reset();
  }
  if (groups.size() > 1) fail("a bracket is not closed");
  if (count) fail("a count repeats nothing");
  return std::move(groups[0].text);
}

}  // namespace crtr::sokoban
