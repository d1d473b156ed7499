#include "domains/sokoban/notation.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/fail.h"
#include "core/limits.h"
#include "domains/sokoban/level.h"
#include "text/strings.h"

namespace crtr::sokoban {
namespace {

constexpr std::size_t kLongestExpansion = 1 << 20;
/// Indents and tabs make a row longer than its level is wide.
constexpr std::size_t kLongestRow = 1024;
constexpr std::size_t kMostRows = 2 * kLargestSide;
constexpr std::size_t kLongestComment = 10000;
constexpr std::string_view kBoardCharacters = "# .*$@+pPbB-_\t|0123456789()";

/// A fault in a board, at a line of the file.
struct BoardError : Error {
  BoardError(std::size_t at_line, const std::string& cause) : Error(cause), line(at_line) {}
  std::size_t line;
};

struct Row {
  std::size_t line;
  std::string symbols;
};

bool is_board_line(std::string_view line) {
  const std::string_view core = trim(line, " \t-_");
  if (core.empty() || is_digit(core.back())) return false;  // Such as the title "#1".
  if (core.find_first_not_of(kBoardCharacters) == std::string_view::npos) {
    return core.find_first_of("#*") != std::string_view::npos;
  }
  // A row with a stray symbol must get an error, not pass for a title. "## Easy set ##" is one.
  const auto letters = std::ranges::count_if(core, is_letter);
  return core.front() == '#' && core.back() == '#' && letters < 3;
}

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

/// Turns everything outside the walls into wall. If the player is there, returns the edge cell
/// that leads to them.
std::optional<int> fill_outside(Problem& level) {
  for (int edge = 0; edge < std::ssize(level.context); ++edge) {
    bool on_edge = false;
    for (int way = 0; way < kDirections; ++way)
      on_edge = on_edge || step_from(level, edge, way) < 0;
    std::vector<int> open{on_edge ? edge : -1};
    while (!open.empty()) {
      const int cell = open.back();
      open.pop_back();
      if (cell < 0 || level.context[cell] == kWall) continue;
      if (level.context[cell] >= kPlayer) return edge;
      level.context[cell] = kWall;
      for (int way = 0; way < kDirections; ++way) open.push_back(step_from(level, cell, way));
    }
  }
  return std::nullopt;
}

Problem build_level(const std::vector<Row>& rows) {
  Problem level = read_codes(rows);
  const auto line_of = [&](int cell) { return rows[cell / level.cols].line; };
  if (const auto gap = fill_outside(level)) {
    throw BoardError(line_of(*gap), "the wall is open: the player can leave the level");
  }
  int player = -1;
  std::vector<int> boxes;
  for (int cell = 0; cell < std::ssize(level.context); ++cell) {
    std::uint8_t& code = level.context[cell];
    if (code == kBox || code == kBoxOnTarget) boxes.push_back(cell);
    if (code >= kPlayer && std::exchange(player, cell) >= 0) {
      throw BoardError(line_of(cell), "the level has two players");
    }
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

/// After a line that starts a comment, skips a block if "Comment-End:" closes one.
void skip_comment(Lines& lines) {
  for (std::size_t ahead = 0; ahead < kLongestComment && lines.peek(ahead) != nullptr; ++ahead) {
    const std::string lower = lowercase(trim(*lines.peek(ahead)).substr(0, 16));
    if (lower.starts_with("comment:")) return;
    if (!lower.starts_with("comment-end") && !lower.starts_with("comment_end")) continue;
    for (std::size_t skipped = 0; skipped <= ahead; ++skipped) lines.take();
    return;
  }
}

/// The board lines that come next, less any comment after them.
std::vector<Row> take_board(Lines& lines) {
  std::vector<Row> rows;
  for (; lines.peek() != nullptr; lines.take()) {
    const std::string symbols = lines.peek()->substr(0, lines.peek()->find(';'));
    if (!is_board_line(symbols)) break;
    if (rows.size() <= kMostRows) rows.push_back({lines.taken(), symbols});
  }
  return rows;
}

bool is_ruler(const std::vector<Row>& rows) {
  return rows.size() == 1 && rows[0].symbols.find_first_of("@+pP$b|") == std::string::npos;
}

}  // namespace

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

void read_collection(Lines& lines, const OnInstance& on_instance) {
  std::optional<Instance> last;  // Held back, as its title may follow it.
  std::size_t count = 0;
  std::string title;
  bool in_solution = false;
  while (lines.peek() != nullptr) {
    const std::vector<Row> rows = take_board(lines);
    if (!rows.empty()) {
      if (is_ruler(rows)) continue;
      if (last) on_instance(std::move(*last));
      ++count;
      last = Instance{title.empty() ? std::to_string(count) : std::exchange(title, "")};
      try {
        last->problem = read_level(rows);
      } catch (const BoardError& error) {
        last->error = lines.at(error.line, error.what());
      }
      continue;
    }
    const std::string line = *lines.take();
    const std::string_view words = trim(line);
    const std::string lower = lowercase(words);
    if (lower.starts_with("comment:")) skip_comment(lines);
    in_solution =
        lower.starts_with("solution") || lower.starts_with("snapshot") ||
        (in_solution && lower.find_first_not_of("lurd0123456789() ") == std::string::npos &&
         !lower.empty());
    if (lower.starts_with("title:")) {
      if (last) last->name = trim(words.substr(6));
    } else if (!in_solution && words.find(':') == std::string_view::npos) {
      if (const auto bare = trim(words, " \t;'\""); !bare.empty()) title = bare;
    }
  }
  if (last) on_instance(std::move(*last));
}

}  // namespace crtr::sokoban
